package bibtex

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Title returns the work's title.
func (e Entry) Title() string { return e.first("title") }

// Year returns the year of the work, or "n.d.".
func (e Entry) Year() string {
	year, _, _ := strings.Cut(e.first("date"), "-")
	return cmp.Or(e.first("year"), year, "n.d.") + e.Letter
}

// Label names the authors as a citation does, such as "Long and Servedio".
func (e Entry) Label() string {
	switch names := e.names(); {
	case len(names) == 0:
		return cmp.Or(e.first("organization", "institution", "title"), e.Key)
	case len(names) == 1:
		return names[0].family
	case len(names) == 2 && names[1].family != "others":
		return names[0].family + " and " + names[1].family
	default:
		return names[0].family + " et al."
	}
}

// Authors lists the authors in full or, failing them, the editors.
func (e Entry) Authors() string {
	var list []string
	for _, n := range e.names() {
		list = append(list, strings.TrimSpace(n.given+" "+n.family+" "+n.suffix))
	}
	if last := len(list) - 1; last > 0 && list[last] == "others" {
		return strings.Join(list[:last], ", ") + " et al."
	} else if last > 0 {
		return strings.Join(list[:last], ", ") + " and " + list[last]
	}
	return cmp.Or(strings.Join(list, ""), e.first("organization", "institution"))
}

// Venue says where the work appeared, such as "Machine Learning 78(3), 287–304".
func (e Entry) Venue() string {
	place := e.first("journal", "journaltitle", "booktitle", "school", "institution", "publisher", "howpublished")
	if place == "" && e.arXiv() != "" {
		place = "arXiv:" + e.arXiv()
	}
	issue := e.first("volume")
	if number := e.first("number"); issue != "" && number != "" {
		issue += "(" + number + ")"
	}
	parts := []string{strings.TrimSpace(place + " " + cmp.Or(issue, e.first("number"))), e.first("pages"), e.first("note")}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ", ")
}

// URL returns the work's address on the web, or "".
func (e Entry) URL() string {
	bare := strings.NewReplacer(`\url`, "", `\`, "", "{", "", "}", "").Replace
	doi := bare(e.Fields["doi"])
	for _, address := range []string{bare(e.Fields["url"]), doi} {
		if strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://") {
			return address
		}
	}
	switch {
	case doi != "":
		return (&url.URL{Scheme: "https", Host: "doi.org", Path: doi}).String()
	case e.arXiv() != "":
		return "https://arxiv.org/abs/" + e.arXiv()
	}
	return ""
}

func (e Entry) arXiv() string {
	if strings.EqualFold(e.first("archiveprefix", "eprinttype"), "arxiv") {
		return e.first("eprint")
	}
	return ""
}

// first returns the text of the first of the fields that has any.
func (e Entry) first(fields ...string) string {
	for _, field := range fields {
		if text := plain(e.Fields[field]); text != "" {
			return text
		}
	}
	return ""
}

type name struct{ given, family, suffix string }

// names reads "Given von Family", "von Family, Given" and "von Family, Jr, Given".
func (e Entry) names() []name {
	var names []name
	for _, full := range split(cmp.Or(e.Fields["author"], e.Fields["editor"]), " and ") {
		switch parts := split(full, ","); len(parts) {
		case 0:
		case 1:
			words := split(parts[0], " ")
			at := slices.IndexFunc(words, func(w string) bool { return strings.IndexFunc(plain(w), unicode.IsLower) == 0 })
			if at < 0 {
				at = len(words) - 1
			}
			names = append(names,
				name{given: plain(strings.Join(words[:at], " ")), family: plain(strings.Join(words[at:], " "))})
		case 2:
			names = append(names, name{given: plain(parts[1]), family: plain(parts[0])})
		default:
			names = append(names, name{plain(parts[2]), plain(parts[0]), plain(parts[1])})
		}
	}
	return names
}

// split cuts s at each separator outside braces, and drops the empty parts.
func split(s, separator string) []string {
	var parts []string
	start, depth := 0, 0
	for i := range len(s) {
		switch {
		case s[i] == '{':
			depth++
		case s[i] == '}':
			depth--
		case depth == 0 && i >= start && strings.EqualFold(s[i:min(len(s), i+len(separator))], separator):
			parts = append(parts, s[start:i])
			start = i + len(separator)
		}
	}
	return slices.DeleteFunc(append(parts, s[start:]), func(part string) bool { return strings.TrimSpace(part) == "" })
}

var (
	accented = regexp.MustCompile(`\\(?:(["'^~=.` + "`" + `])\s*\{?|([cvuHkr])(?:\s*\{|\s+))(?:\\([ij])\b\s*|(\pL))`)
	markup   = regexp.MustCompile(`\\[a-zA-Z]+\s*\{?|\\.|[{}$~]|---?|` + "``|''")

	accents = map[string]string{
		"`": "\u0300", "'": "\u0301", "^": "\u0302", "~": "\u0303", "=": "\u0304", "u": "\u0306", ".": "\u0307",
		`"`: "\u0308", "r": "\u030a", "H": "\u030b", "v": "\u030c", "c": "\u0327", "k": "\u0328",
	}
	signs = func() map[string]string {
		m := map[string]string{"~": " ", `\,`: " ", `\-`: "", `\/`: "", `\em`: "", `\it`: "", `\bf`: "", `\rm`: "", `\sc`: ""}
		for pair := range strings.FieldsSeq("--=– ---=— ``=“ ''=” " +
			`\ss=ß \o=ø \O=Ø \l=ł \L=Ł \aa=å \AA=Å \ae=æ \AE=Æ \oe=œ \i=ı
			\ell=ℓ \infty=∞ \alpha=α \beta=β \gamma=γ \delta=δ \epsilon=ε \varepsilon=ε \eta=η \theta=θ \kappa=κ \lambda=λ
			\mu=μ \nu=ν \pi=π \rho=ρ \sigma=σ \tau=τ \phi=φ \chi=χ \psi=ψ \omega=ω
		\TeX=TeX \LaTeX=LaTeX \textendash=– \textemdash=—`) {
			tex, sign, _ := strings.Cut(pair, "=")
			m[tex] = sign
		}
		return m
	}()
)

// plain turns the TeX of a field into text. An unknown command leaves its
// argument or, if it has none, its name.
func plain(tex string) string {
	tex = accented.ReplaceAllStringFunc(tex, func(s string) string {
		m := accented.FindStringSubmatch(s)
		return m[3] + m[4] + accents[m[1]+m[2]]
	})
	tex = markup.ReplaceAllStringFunc(tex, func(s string) string {
		if sign, ok := signs[strings.TrimRight(s, " {")]; ok {
			return sign
		}
		if len(s) > 2 && strings.HasSuffix(s, "{") {
			return ""
		}
		return s[1:]
	})
	return norm.NFC.String(strings.Join(strings.Fields(tex), " "))
}
