package column

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Date is what a text may mean, in days since 30 December 1899, as spreadsheets
// count them. A time of day alone is a fraction of a day.
type Date struct {
	// DayFirst and MonthFirst are the values if that is the order. Each is NaN if
	// it cannot be.
	DayFirst, MonthFirst float64
}

var (
	clockPattern = regexp.MustCompile(`(?:^|t|,? )(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?([ap]m)?` +
		` ?(?:z|utc|gmt|([+-]\d\d):?(\d\d)?)?$`)
	datePattern = regexp.MustCompile(`^(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?([-/. ]) ?(\d{1,4}|[a-z]{3,9})` +
		`(?:(?:st|nd|rd|th)?[-/., ] ?(\d{1,4}))?$`)
)

// ParseDate reads clean text such as 2024-01-31T09:30Z, 31/01/2024, Jan 31, 2024,
// 2024-01 or 9:30 pm. A time without a zone is taken as UTC.
func ParseDate(s string) (Date, bool) {
	if len(s) < 4 || len(s) > 45 || !strings.ContainsAny(s, digits) || !strings.ContainsAny(s, "-/.: ") {
		return Date{}, false
	}
	if len(s) >= len(time.DateOnly) && s[4] == '-' && s[0] != '0' { // the usual spellings, quickly
		for _, layout := range [...]string{time.DateOnly, time.DateTime, time.RFC3339} {
			if (len(s) == len(time.DateOnly)) != (layout == time.DateOnly) {
				continue
			}
			if t, err := time.ParseInLocation(layout, s, time.UTC); err == nil {
				v := (seconds(t) + float64(t.Nanosecond())/1e9) / secondsPerDay
				return Date{v, v}, true
			}
		}
	}
	s = strings.ToLower(s)
	elapsed := 0.0
	if strings.Contains(s, ":") {
		m := clockPattern.FindStringSubmatch(s)
		if m == nil {
			return Date{}, false
		}
		s = strings.TrimSuffix(s, m[0])
		elapsed = clock(m[1:])
	}
	var d Date
	if s != "" {
		d = calendar(s)
	}
	d.DayFirst = (d.DayFirst + elapsed) / secondsPerDay
	d.MonthFirst = (d.MonthFirst + elapsed) / secondsPerDay
	return d, !math.IsNaN(d.DayFirst) || !math.IsNaN(d.MonthFirst)
}

// clock returns the seconds past midnight UTC of the parts of clockPattern, or NaN.
func clock(parts []string) float64 {
	hour, minute := whole(parts[0]), whole(parts[1])
	second, _ := strconv.ParseFloat(strings.Replace(parts[2], ",", ".", 1), 64)
	if minute > 59 || second >= 61 || parts[3] != "" && hour > 12 {
		return math.NaN()
	}
	switch parts[3] {
	case "am":
		hour %= 12
	case "pm":
		hour = hour%12 + 12
	}
	zone := whole(parts[5])
	if strings.HasPrefix(parts[4], "-") {
		zone = -zone
	}
	zone += 60 * whole(parts[4])
	return float64(60*(60*hour+minute-zone)) + second
}

const secondsPerDay = 24 * 60 * 60

// calendar returns the readings of a date alone, in seconds.
func calendar(s string) Date {
	both := func(v float64) Date { return Date{v, v} }
	m := datePattern.FindStringSubmatch(s)
	if m == nil {
		return both(math.NaN())
	}
	a, mark, b, c := m[1], m[2], m[3], m[4]
	named := func(part string) bool { return part[0] > '9' }
	switch {
	case c == "" && named(a) && len(b) == 4:
		return both(midnight(b, a, "1"))
	case c == "" && len(a) == 4 && len(b) == 2 && mark == "-":
		return both(midnight(a, b, "1"))
	case c == "":
	case named(a):
		return both(midnight(c, a, b))
	case len(a) == 4:
		return both(midnight(a, b, c))
	case named(b):
		return both(midnight(c, b, a))
	case mark == "." && (len(c) == 4 || len(a)+len(b) == 4): // and not a version, such as 1.2.10
		if v := midnight(c, b, a); !math.IsNaN(v) {
			return both(v) // nobody puts the month first with points, unless it shows
		}
		return Date{math.NaN(), midnight(c, a, b)}
	case mark == "/" || mark == "-":
		return Date{midnight(c, b, a), midnight(c, a, b)}
	}
	return both(math.NaN())
}

// midnight returns the seconds up to a date, or NaN if the calendar lacks it.
func midnight(year, month, day string) float64 {
	y, m, d := whole(year), time.Month(whole(month)), whole(day)
	for named := time.January; m == 0 && named <= time.December; named++ {
		if len(month) >= 3 && strings.HasPrefix(strings.ToLower(named.String()), month) {
			m = named
		}
	}
	if len(year) == 2 {
		y = 1969 + (y+31)%100
	}
	t := time.Date(y, m, d, 0, 0, 0, 0, time.UTC)
	if y < 1000 || t.Month() != m || t.Day() != d {
		return math.NaN()
	}
	return seconds(t)
}

// seconds counts whole seconds since 30 December 1899.
func seconds(t time.Time) float64 {
	const unixEpoch = 25569 * secondsPerDay
	return float64(t.Unix() + unixEpoch)
}

// whole returns the value of some digits, or 0 for other text.
func whole(s string) int {
	n, _ := strconv.Atoi(s)
	return n
}
