package parquet

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// unsupported is the error for a valid file that the library cannot read.
func unsupported(what string) error {
	return fmt.Errorf("the Parquet file has %s, which is valid but cannot be read here; convert it in Python with "+
		`pandas.read_parquet(FILE).to_parquet("table.parquet")`, what)
}

func open(file *bytes.Reader) (*parquet.File, error) {
	f, err := parquet.OpenFile(file, file.Size(), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	// The library requires the second field of a KeyValue. No other struct has a string there.
	missing, ok := errors.AsType[*thrift.MissingField](err)
	if ok && missing.Field.ID == 2 && missing.Field.Type == thrift.BINARY {
		return nil, unsupported("a metadata key with no value")
	}
	if err != nil {
		return nil, damaged(err)
	}
	for _, group := range f.Metadata().RowGroups {
		for _, chunk := range group.Columns {
			codec := chunk.MetaData.Codec
			if codec == format.Lz4 || codec == format.LZO {
				return nil, unsupported(fmt.Sprintf("the old %v codec", codec))
			}
		}
	}
	return f, nil
}
