package column

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"
	"time"
)

func TestParseNumber(t *testing.T) {
	for text, want := range map[string]string{ // with a decimal point, with a decimal comma, and the unit
		"12": "12 12", "+.5": "0.5 NaN", "5.": "5 NaN", "1,5": "NaN 1.5", "1,234": "1234 1.234", "0,234": "NaN 0.234",
		"1.234,5": "NaN 1234.5", "1,234.5": "1234.5 NaN", "1 234,5": "NaN 1234.5", "1’234.5": "1234.5 NaN", "1,23,456": "123456 NaN",
		"(12.5)": "-12.5 NaN", "12-": "-12 -12", "−3": "-3 -3", "１２": "12 12", "1E3": "1000 1000", "1,5e-3": "NaN 0.0015",
		"-$5": "-5 -5 $", "$-5": "-5 -5 $", "($5)": "-5 -5 $", "5 €": "5 5 €", "7.3%": "0.073 NaN %", "3 kg": "3 3 kg", "5eV": "5 5 eV",
		"-Inf": "-Inf -Inf", "1e999": "+Inf +Inf",
	} {
		if n, ok := ParseNumber(text); !ok || strings.TrimSpace(fmt.Sprint(n.Point, " ", n.Comma, " ", n.Unit)) != want {
			t.Errorf("%q is %+v, want %s", text, n, want)
		}
	}
	for _, text := range []string{"", "-", "1_000", "0x10", "1,2,3", "1.2.3", "12,34.5", "10-19", "1/2", "<5", "--5", "4+", "1 2", "A1", "1,"} {
		if n, ok := ParseNumber(text); ok {
			t.Errorf("%q is read as %+v", text, n)
		}
	}
}

func TestParseDate(t *testing.T) {
	for text, want := range map[string]string{ // with the day first, and the month; 45322 is 31 January 2024
		"2024-01-31": "45322 45322", "2024/1/31": "45322 45322", "31.01.2024": "45322 45322", "01.02.2024": "45323 45323",
		"31/01/2024": "45322 NaN", "1/31/24": "NaN 45322", "01/02/2024": "45323 45293", "31-Jan-24": "45322 45322",
		"January 31st, 2024": "45322 45322", "Feb 2024": "45323 45323", "2024-02": "45323 45323", "6:00 PM": "0.75 0.75",
		"2024-01-31T12:00:00Z": "45322.5 45322.5", "2024-01-31 17:30+05:30": "45322.5 45322.5", "2024-01-31 08:30:00.000-0330": "45322.5 45322.5",
	} {
		if d, ok := ParseDate(text); !ok || fmt.Sprint(d.DayFirst, d.MonthFirst) != want {
			t.Errorf("%q is %v, want %s", text, d, want)
		}
	}
	for _, text := range []string{"2023-02-29", "13/13/2024", "1.2.10", "10-19", "12:75", "room 1 2024", "555-12-1234", "1 2 2024"} {
		if d, ok := ParseDate(text); ok {
			t.Errorf("%q is read as %v", text, d)
		}
	}
}

func FuzzText(f *testing.F) {
	for _, text := range []string{"1e5", "-.5", "1.234,5 €", "2024-02-29", "2024-01-31T12:00:00+01:00", " e\u0301\u00a0 x"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		clean := Clean(text)
		if again := Clean(clean); again != clean {
			t.Errorf("%q is cleaned to %q and then %q", text, clean, again)
		}
		n, isNumber := ParseNumber(clean)
		if want, err := strconv.ParseFloat(clean, 64); err == nil && len(clean) < 400 && strings.Trim(clean, "0123456789+-.eE") == "" && want != 0 {
			if !isNumber || n.Point != want {
				t.Errorf("%q is %v, want %v", clean, n.Point, want)
			}
		}
		d, isDate := ParseDate(strings.ToLower(clean)) // past the quick path
		for _, layout := range []string{time.DateOnly, time.RFC3339} {
			if want, err := time.Parse(layout, clean); err == nil && want.Year() >= 1000 && len(clean) <= 45 {
				if !isDate || math.Abs((d.DayFirst-25569)*86400-float64(want.Unix())) > 1.001 {
					t.Errorf("%q is day %v, want %v", clean, d.DayFirst, want)
				}
			}
		}
	})
}
