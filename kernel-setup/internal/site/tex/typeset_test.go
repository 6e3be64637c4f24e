package tex

import "testing"

func TestMend(t *testing.T) {
	for tex, want := range map[string]string{
		`\bar f_c + \bar x^2 + \bar y `:        `{\bar f}_c +{ \bar x}^2 + \bar y `,
		`\overline{\bar\mu_i}^2`:               `{\overline{{\bar\mu}_i}}^2`,
		`\underbrace{\{a\}^2}_{\text{bias}}+b`: `\underset{{\text{bias}}}{\underbrace{\{a\}^2}}+b`,
		`1,\dots,n+\dots+m`:                    `1,\ldots,n+\cdots+m`,
		`\overbrace a^n`:                       `\overset{n}{\overbrace a}`,
		`\overset{a}{b}_i \barwedge_j`:         `{\overset{a}{b}}_i \barwedge_j`,
	} {
		if got := mend(tex); got != want {
			t.Errorf("mend(%s) = %s, want %s", tex, got, want)
		}
		if _, err := (Formula{TeX: tex, Display: true}).Typeset(); err != nil {
			t.Error(err)
		}
	}
}

func TestCharacters(t *testing.T) {
	picture, err := Formula{TeX: `\log(\gamma) \le x`}.Typeset()
	if got := Characters(picture); err != nil || got != "log(γ)≤x" {
		t.Errorf("got %q, %v", got, err)
	}
}
