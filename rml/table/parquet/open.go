package parquet

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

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
			if codec := chunk.MetaData.Codec; slices.Contains([]format.CompressionCodec{format.Lz4, format.LZO}, codec) {
				return nil, unsupported(fmt.Sprintf("the old %v codec", codec))
			}
		}
	}
	return f, nil
}

// hasEmptyPage reports whether a leaf has a version 2 page that holds only levels, and whose
// writer left its values empty where the library expects them compressed.
func hasEmptyPage(content []byte, f *parquet.File, leaf int) bool {
	for _, group := range f.Metadata().RowGroups {
		chunk := group.Columns[leaf].MetaData
		at := chunk.DataPageOffset
		for values := int64(0); values < chunk.NumValues && at > 0 && at < int64(len(content)); {
			var header format.PageHeader
			in := new(thrift.CompactProtocol).NewReaderFromBytes(content[at:])
			if thrift.NewDecoder(in).Decode(&header) != nil || header.CompressedPageSize < 0 {
				return false
			}
			v2 := header.DataPageHeaderV2.V
			levels := v2.DefinitionLevelsByteLength + v2.RepetitionLevelsByteLength
			if header.DataPageHeaderV2.Valid && header.CompressedPageSize == levels {
				return chunk.Codec != format.Uncompressed && (!v2.IsCompressed.Valid || v2.IsCompressed.V)
			}
			values += int64(v2.NumValues + header.DataPageHeader.V.NumValues)
			at += int64(in.BytesRead()) + int64(header.CompressedPageSize)
		}
	}
	return false
}
