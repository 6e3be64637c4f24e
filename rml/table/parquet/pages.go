package parquet

import (
	"iter"
	"sync/atomic"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/rml-notebooks/robustml/rml/table/internal/grid"
)

// A packedPage is the compressed part of a page, as the file holds it.
type packedPage struct {
	codec format.CompressionCodec
	data  []byte
	size  int32 // unpacked
}

// packedPages yields a leaf's compressed pages, up to any whose header is damaged.
func packedPages(content []byte, f *parquet.File, leaf int) iter.Seq[packedPage] {
	return func(yield func(packedPage) bool) {
		for _, group := range f.Metadata().RowGroups {
			chunk := group.Columns[leaf].MetaData
			start := chunk.DataPageOffset
			if chunk.DictionaryPageOffset > 0 {
				start = chunk.DictionaryPageOffset
			}
			rest := content[start:min(start+chunk.TotalCompressedSize, int64(len(content)))]
			for len(rest) > 0 && chunk.Codec != format.Uncompressed {
				var header format.PageHeader
				in := new(thrift.CompactProtocol).NewReaderFromBytes(rest)
				if thrift.NewDecoder(in).Decode(&header) != nil {
					return
				}
				data := rest[in.BytesRead():][:header.CompressedPageSize]
				rest = rest[in.BytesRead()+len(data):]
				v2 := header.DataPageHeaderV2.V
				levels := v2.DefinitionLevelsByteLength + v2.RepetitionLevelsByteLength
				plain := v2.IsCompressed.Valid && !v2.IsCompressed.V
				if !plain && !yield(packedPage{chunk.Codec, data[levels:], header.UncompressedPageSize - levels}) {
					return
				}
			}
		}
	}
}

// checkPages refuses the pages of a leaf that the library mistakes. It takes an empty Snappy page
// for damage, and a damaged LZ4 page for one that needs more room, until memory runs out.
func checkPages(content []byte, f *parquet.File, leaf int) error {
	for page := range packedPages(content, f, leaf) {
		switch {
		case len(page.data) == 0 && page.size == 0 && (page.codec == format.Snappy || page.codec == format.Gzip):
			return unsupported("a compressed version 2 page with no values")
		case page.codec == format.Lz4Raw:
			if _, err := lz4.UncompressBlock(page.data, make([]byte, page.size)); err != nil {
				return damaged(err)
			}
		}
	}
	return nil
}

// checkRepeats adds to total the text that a leaf's dictionaries spell, and refuses too much
// before any is stored. The file's own sizes count each word only once.
func checkRepeats(leaf *parquet.Column, total *atomic.Int64) error {
	if leaf.Type().Kind() != parquet.ByteArray {
		return nil
	}
	pages := leaf.Pages()
	defer pages.Close() //nolint:errcheck // They were only read.
	for {
		page, err := pages.ReadPage()
		if err != nil || page.Dictionary() == nil {
			return nil // reading the values will meet any failure again
		}
		size := 0
		indices := page.Data()
		for _, k := range indices.Int32() {
			size += len(page.Dictionary().Index(k).ByteArray())
		}
		parquet.Release(page)
		sum := total.Add(int64(size))
		if err := grid.CheckBytes(sum, sum); err != nil {
			return err
		}
	}
}
