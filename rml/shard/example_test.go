package shard_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rml-notebooks/robustml/data"
	"github.com/rml-notebooks/robustml/rml"
	"github.com/rml-notebooks/robustml/rml/biasvar"
	"github.com/rml-notebooks/robustml/rml/shard"
	"github.com/rml-notebooks/robustml/rml/tree"
)

func Example() {
	ctx, dir := context.Background(), must(os.MkdirTemp("", "shards"))
	defer os.RemoveAll(dir) //nolint:errcheck // it is temporary
	wine := must(rml.FromFrame(data.Wine(), "label"))

	for i := range 3 { // each of these could be a process of its own
		which := shard.Shard{Index: i, Count: 3}
		part := must(biasvar.SweepShard(ctx, wine, tree.Depths(1, 4), biasvar.Options{Replicates: 30}, which))
		if err := part.Save(filepath.Join(dir, which.FileName())); err != nil {
			panic(err)
		}
	}

	sweep := must(biasvar.Merge(ctx, must(shard.Open(dir))))
	fmt.Println(sweep.Replicates(), "replicates of", sweep.Data().Len(), "rows")
	// Output: 30 replicates of 178 rows
}
