package audit

import (
	"cmp"
	"errors"
	"math"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/internal/basemodel"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
)

var format = codec.Format{Name: "audit.Report", Version: 2}

var errEmpty = errors.New("audit: the report is empty; get one from Run")

type stored struct {
	Rows       []byte // a data set
	Source     int
	WrongShare float64
	Confusions []Confusion
	Oddities   []Oddity
	Families   []Family
	Notices    []string
	// Version 1 has none of these, nor the rows' places in the two orders.
	Range   *Range
	Outlook Outlook
	Classes []string
}

// rowWidth is the number of fields of a Row, but for its two places.
const rowWidth = 8

// MarshalBinary encodes the report, with the rows that it is about, in a versioned format.
func (r *Report) MarshalBinary() ([]byte, error) {
	r = cmp.Or(r, new(Report))
	if r.all == nil {
		return nil, errEmpty
	}
	all, err := r.all.MarshalBinary()
	if err != nil {
		return nil, err
	}
	fields := make([]float64, 0, (rowWidth+2)*len(r.Rows))
	for _, row := range r.Rows {
		fields = append(fields, float64(row.ID), float64(row.Verdict), row.Label,
			row.Suggested, row.Suspicion, row.Bias, row.Variance, float64(row.Difficulty))
	}
	for _, row := range r.Rows {
		fields = append(fields, float64(row.Review), float64(row.Sample))
	}
	return codec.Marshal(format, stored{
		all, len(r.places), r.WrongShare, r.Confusions, r.Oddities, r.Families, r.Notices, &r.Range, r.Outlook, r.classes,
	}, fields)
}

// UnmarshalBinary decodes what [Report.MarshalBinary] wrote.
func (r *Report) UnmarshalBinary(data []byte) error {
	var fields []float64
	s, err := codec.Unmarshal[stored](format, data, &fields)
	if err != nil {
		return err
	}
	all := new(rml.Dataset)
	if all.UnmarshalBinary(s.Rows) != nil || s.Source < all.Len() || s.Source > math.MaxInt32 {
		return format.Damaged()
	}
	if s.Range == nil {
		s.Range = &Range{High: 1, Reason: "The report was stored without a range; audit the table again."}
		s.Classes = all.Schema().Classes
		fields = append(fields, make([]float64, 2*all.Len())...)
	}
	if len(fields) != (rowWidth+2)*all.Len() {
		return format.Damaged()
	}
	decoded := Report{
		WrongShare: s.WrongShare, Confusions: s.Confusions, Oddities: s.Oddities,
		Families: s.Families, Notices: s.Notices, all: all, classes: s.Classes, Range: *s.Range, Outlook: s.Outlook,
	}
	for i := range all.Len() {
		f, places := fields[rowWidth*i:], fields[rowWidth*all.Len()+2*i:]
		decoded.Rows = append(decoded.Rows, Row{
			int(f[0]), Verdict(f[1]), f[2], f[3], f[4], f[5], f[6], biasvar.Level(f[7]), int(places[0]), int(places[1]),
		})
	}
	if decoded.index(s.Source) != nil {
		return format.Damaged()
	}
	decoded.table, err = basemodel.NewTable(all)
	if err != nil {
		return err
	}
	*r = decoded
	return nil
}
