package table_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/rml-notebooks/robustml/rml/table"
)

const pets = `Pets seen in May

id;mass;kind
001;4,2;cat
002;31,0;dog
003;3,9;Cat
004;n/a;cat
005;27,5;
`

func Example() {
	t, err := table.Decode(context.Background(), strings.NewReader(pets), table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	data, err := t.Dataset("kind", table.Roles{})
	if err != nil {
		log.Fatal(err)
	}
	for _, n := range append(t.Notices(), data.Notices...) {
		fmt.Println(n.Text)
	}
	fmt.Println(data.Labelled, data.Labelled.Column(0))
	// Output:
	// "Pets seen in May" above the table is left out
	// "Cat" is read as "cat"
	// the row has no label, and is not learned from
	// it looks like an identifier, and is left out
	// 4 rows, 1 features, label "kind" (2 classes) [4.2 31 3.9 NaN]
}

func ExampleTable_Profile() {
	t, err := table.Decode(context.Background(), strings.NewReader(pets), table.Options{})
	if err != nil {
		log.Fatal(err)
	}
	profile, err := table.FromFrame(t.Profile())
	if err != nil {
		log.Fatal(err)
	}
	if err := profile.Encode(context.Background(), os.Stdout, "csv"); err != nil {
		log.Fatal(err)
	}
	// Output:
	// column,holds,missing,distinct,values
	// id,text,0,5,"001 (1), 002 (1), 003 (1), …"
	// mass,numbers,1,4,"3,9 to 31,0"
	// kind,text,1,2,"cat (3), dog (1)"
}
