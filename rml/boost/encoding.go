package boost

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"

	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/internal/codec"
)

var format = codec.Format{Name: "boost.Model", Version: 1}

func init() { gob.Register(new(Model)) }

type stored struct {
	Schema rml.Schema
	Shares []float64
	Voters []voter
	Stop   Stop
	Models []byte `json:",omitempty"` // a gob of the weak models, unless they are stumps
}

// MarshalBinary encodes the model in a versioned format. Weak models other than the
// default stumps must be registered with encoding/gob, as every built-in model is, and
// the program that decodes them must import their package.
func (m *Model) MarshalBinary() ([]byte, error) {
	if m.empty() {
		return nil, errEmpty
	}
	var buffer bytes.Buffer
	if models := m.Weak(); models != nil {
		if err := gob.NewEncoder(&buffer).Encode(models); err != nil {
			return nil, fmt.Errorf("boost: cannot store a weak model of type %T; "+
				"give it MarshalBinary and pass it to gob.Register: %w", models[0], err)
		}
	}
	return codec.Marshal(format, stored{m.schema, m.shares, m.voters, m.stop, buffer.Bytes()})
}

// UnmarshalBinary decodes what [Model.MarshalBinary] wrote.
func (m *Model) UnmarshalBinary(data []byte) error {
	s, err := codec.Unmarshal[stored](format, data)
	if err != nil {
		return err
	}
	var models []rml.Model
	if len(s.Models) > 0 {
		if err := gob.NewDecoder(bytes.NewReader(s.Models)).Decode(&models); err != nil {
			return errors.Join(errors.New("boost: cannot decode the weak models; import the package that defines them"), err)
		}
	}
	classes := len(s.Schema.Classes)
	sound := classes > 0 && len(s.Shares) == classes && (models == nil || len(models) == len(s.Voters))
	for at, v := range s.Voters {
		c := v.Stump
		sound = sound && min(int(c.Feature), c.Left, c.Right) >= 0 &&
			int(c.Feature) < len(s.Schema.Features) && max(c.Left, c.Right) < classes
		if sound && models != nil {
			s.Voters[at].model = models[at]
		}
	}
	if !sound {
		return format.Damaged()
	}
	*m = Model{s.Schema, s.Shares, s.Voters, s.Stop}
	return nil
}
