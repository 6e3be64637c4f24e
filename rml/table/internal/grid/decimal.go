package grid

import (
	"encoding/binary"
	"math"
	"math/bits"
	"strconv"
)

// A Decimal is a number as it was spelled, in ten bytes. Both its text and its
// value can be had back exactly, so a table of numbers need keep neither.
type Decimal struct {
	digits uint64 // without the sign, the mark and the exponent
	form   form
}

// A form says how the digits of a [Decimal] were written.
type form uint16

const (
	placesMask form = 1<<5 - 1 // how many digits follow the mark
	negative   form = 1 << 5
	comma      form = 1 << 6 // the mark is a comma
	capital    form = 1 << 7 // the exponent starts with E

	exponentShift = 8   // the high byte is 0, or the exponent plus exponentBias
	exponentBias  = 100 // an exponent has two digits

	notDecimal = placesMask // the form of a cell that holds text
	maxPlaces  = 27         // 5²⁷ is the last power of five in 64 bits
	maxDigits  = 19         // any 19 digits fit in 64 bits
)

// ScanDecimal reads a number such as 12, -0.50 or 1.5e-07 from the start of b, and
// returns its length, or 0 if b starts otherwise. It leaves alone spellings that
// a Decimal could not give back, such as 007 and +1. The mark is a point, or a
// comma too if commas is set.
func ScanDecimal(b []byte, commas bool) (d Decimal, n int) {
	if len(b) == 0 {
		return d, 0
	}
	if b[0] == '-' {
		n = 1
	}
	d.form = form(n) * negative
	start := n
	for ; n < len(b) && b[n]-'0' <= 9; n++ {
		d.digits = d.digits*10 + uint64(b[n]-'0')
	}
	count := n - start
	if count == 0 || count > 1 && b[start] == '0' {
		return d, 0
	}
	if n+1 < len(b) && (b[n] == '.' || commas && b[n] == ',') && b[n+1]-'0' <= 9 {
		if b[n] == ',' {
			d.form |= comma
		}
		first := n + 1
		d.digits, n = scanDigits(d.digits, b, first)
		if n-first > maxPlaces {
			return d, 0
		}
		d.form |= form(n - first)
		count += n - first
	}
	for i := start; count > maxDigits; i++ { // zeros in front take no room
		if b[i] == '0' {
			count--
		} else if b[i]-'0' <= 9 {
			return d, 0
		}
	}
	if n+3 < len(b) && b[n]|' ' == 'e' {
		return scanExponent(d, b, n)
	}
	return d, n
}

// scanDigits appends the digits at b[n:] to v, eight at a time while it can.
func scanDigits(v uint64, b []byte, n int) (uint64, int) {
	const ones = 0x0101010101010101
	for n+8 <= len(b) {
		w := binary.LittleEndian.Uint64(b[n:]) ^ '0'*ones
		count := bits.TrailingZeros64((w+0x76*ones|w)&(0x80*ones)) / 8 // bytes before the first over 9
		w <<= 64 - 8*uint(count)
		w = (w*10 + w>>8) & 0x00ff00ff00ff00ff   // pairs of digits
		w = (w*100 + w>>16) & 0x0000ffff0000ffff // fours
		v = v*tens[count] + (w*10000+w>>32)&0xffffffff
		if n += count; count < 8 {
			return v, n
		}
	}
	for ; n < len(b) && b[n]-'0' <= 9; n++ {
		v = v*10 + uint64(b[n]-'0')
	}
	return v, n
}

func scanExponent(d Decimal, b []byte, n int) (Decimal, int) {
	sign, high, low := b[n+1], b[n+2]-'0', b[n+3]-'0'
	exponent := int(high)*10 + int(low)
	switch {
	case high > 9 || low > 9:
		return d, n
	case sign == '-' && exponent > 0:
		exponent = -exponent
	case sign != '+':
		return d, n
	}
	if b[n] == 'E' {
		d.form |= capital
	}
	d.form |= form(exponent+exponentBias) << exponentShift
	return d, n + 4
}

var tens, fives = powers(10, maxDigits), powers(5, maxPlaces)

func powers(base uint64, last int) (p [placesMask + 1]uint64) {
	p[0] = 1
	for i := range last {
		p[i+1] = p[i] * base
	}
	return p
}

func (d Decimal) places() int { return int(d.form & placesMask) }

func (d Decimal) exponent() (e int, written bool) {
	if e = int(d.form >> exponentShift); e == 0 {
		return 0, false
	}
	return e - exponentBias, true
}

// Mark returns the decimal point or comma, or 0 if there is none.
func (d Decimal) Mark() byte {
	switch {
	case d.places() == 0:
		return 0
	case d.form&comma != 0:
		return ','
	}
	return '.'
}

// Grouped reports whether the mark could also part thousands, as in 1,234.
func (d Decimal) Grouped() bool {
	return d.form&^(negative|comma) == 3 && d.digits >= 1000 && d.digits < 1_000_000
}

// Unmarked returns the number without its mark: 1234 for 1,234.
func (d Decimal) Unmarked() Decimal { return Decimal{d.digits, d.form & negative} }

// Long reports whether d is a whole number of more than 15 digits, which a float64
// or a spreadsheet may round.
func (d Decimal) Long() bool { return d.form&^negative == 0 && d.digits >= 1e15 }

// Float returns the float64 nearest to d, as [strconv.ParseFloat] does.
func (d Decimal) Float() float64 {
	exponent, _ := d.exponent()
	var v float64
	switch k := d.places() - exponent; {
	case d.digits < 1e14 && k >= 0 && k <= 18: // both are exact, so one division rounds once
		v = float64(int64(d.digits)) / float64(int64(tens[k]))
	case k == 0 || d.digits == 0:
		v = float64(d.digits)
	case k > 0 && k <= maxPlaces:
		v = divide(d.digits, k)
	default:
		v, _ = strconv.ParseFloat(strconv.FormatUint(d.digits, 10)+"e"+strconv.Itoa(-k), 64)
	}
	return math.Float64frombits(math.Float64bits(v) | uint64(d.form&negative)/uint64(negative)<<63)
}

// divide returns m/10ᵏ correctly rounded. It takes 62 or 63 bits of m/5ᵏ by long
// division, and sets the last if anything remains. The conversion to 53 bits then
// rounds as it would the exact quotient, and the powers of two cost nothing.
func divide(m uint64, k int) float64 {
	five := fives[k&int(placesMask)]
	up, down := bits.LeadingZeros64(m), bits.LeadingZeros64(five)
	m <<= up
	q, r := bits.Div64(m>>2, m<<62, five<<down)
	q |= (r | -r) >> 63
	return float64(int64(q)) * math.Float64frombits(uint64(1023+down-up-62-k)<<52)
}

// String returns the text that d was read from.
func (d Decimal) String() string {
	var digitSpace, textSpace [40]byte
	digits, text := strconv.AppendUint(digitSpace[:0], d.digits, 10), textSpace[:0]
	if d.form&negative != 0 {
		text = append(text, '-')
	}
	for range d.places() + 1 - len(digits) {
		text = append(text, '0')
	}
	text = append(text, digits...)
	if mark := d.Mark(); mark != 0 {
		at := len(text) - d.places()
		text = append(text[:at+1], text[at:]...)
		text[at] = mark
	}
	if exponent, written := d.exponent(); written {
		letter, sign := byte('e'), byte('+')
		if d.form&capital != 0 {
			letter = 'E'
		}
		if exponent < 0 {
			sign, exponent = '-', -exponent
		}
		text = append(text, letter, sign, byte('0'+exponent/10), byte('0'+exponent%10))
	}
	return string(text)
}
