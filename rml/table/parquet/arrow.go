package parquet

import (
	"encoding/base64"
	"encoding/binary"
	"maps"
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"
)

// arrowKey is the key under which Arrow notes what Parquet's types cannot say: durations, time
// zones and categories. Its value is a message of Arrow's Schema.fbs. Readers ignore one that
// does not list every column, so it must be rebuilt when a column is added.
const arrowKey = "ARROW:schema"

// The slots of the tables of Message.fbs and Schema.fbs, and their constants.
const (
	messageVersion, messageHeaderType, messageHeader = 0, 1, 2
	schemaFields, schemaMetadata                     = 1, 2
	pairKey, pairValue                               = 0, 1

	fieldName, fieldNullable, fieldTypeCode, fieldType, fieldDictionary, fieldChildren = 0, 1, 2, 3, 4, 5

	mostSlots    = 6
	version5     = 4
	schemaHeader = 1
	continuation = 0xffffffff // and the message's length precede it
	prefixBytes  = 8
)

// An arrowType is a member of Schema.fbs's union Type.
type arrowType struct {
	code   byte
	first  int32 // the first slot: an integer's bits, a float's precision or a time's unit
	signed bool
	zone   string
}

const (
	arrowInt       = 2
	arrowFloat     = 3
	arrowText      = 5
	arrowBool      = 6
	arrowDate      = 8
	arrowTimestamp = 10

	arrowMicroseconds = 2
	arrowNanoseconds  = 3
)

var (
	arrowBools   = arrowType{code: arrowBool}
	arrowInt64   = arrowType{code: arrowInt, first: 64, signed: true}
	arrowUint64  = arrowType{code: arrowInt, first: 64}
	arrowSingles = arrowType{code: arrowFloat, first: 1}
	arrowDoubles = arrowType{code: arrowFloat, first: 2}
	arrowDays    = arrowType{code: arrowDate, first: 0}
	arrowTexts   = arrowType{code: arrowText}
)

// An arrowSchema is a message, with the tables of its fields. It is empty if a file has none.
type arrowSchema struct {
	message []byte
	fields  []flatbuffers.Table
}

// slot returns where a table's slot is stored, or 0 if it is absent.
func slot(t flatbuffers.Table, n int) flatbuffers.UOffsetT {
	return flatbuffers.UOffsetT(t.Offset(flatbuffers.VOffsetT((flatbuffers.VtableMetadataFields + n) * 2)))
}

// parseArrow panics if the message is damaged.
func parseArrow(encoded string) arrowSchema {
	message, err := base64.StdEncoding.DecodeString(encoded)
	if err != nil || len(message) <= prefixBytes || binary.LittleEndian.Uint32(message) != continuation {
		return arrowSchema{}
	}
	s := arrowSchema{message: message[prefixBytes:]}
	t := flatbuffers.Table{Bytes: s.message, Pos: flatbuffers.GetUOffsetT(s.message)}
	t.Pos = t.Indirect(t.Pos + slot(t, messageHeader))
	fields := slot(t, schemaFields)
	for k := range t.VectorLen(fields) {
		at := t.Vector(fields) + flatbuffers.UOffsetT(k*flatbuffers.SizeUOffsetT)
		s.fields = append(s.fields, flatbuffers.Table{Bytes: s.message, Pos: t.Indirect(at)})
	}
	return s
}

// categorical reports whether field k is a dictionary.
func (s arrowSchema) categorical(k int) bool {
	return k < len(s.fields) && slot(s.fields[k], fieldDictionary) != 0
}

// rebuild returns the message for other fields. The old message lies whole within the new, so
// a field that is kept is pointed at, whatever its type.
func (s arrowSchema) rebuild(fields []field, metadata map[string]string) string {
	const alignment = 8
	b := flatbuffers.NewBuilder(0)
	b.Prep(alignment, len(s.message))
	old := b.CreateByteVector(s.message) - flatbuffers.SizeUOffsetT // offsets count from the end
	var tables, pairs []flatbuffers.UOffsetT
	for _, f := range fields {
		if f.kept() {
			tables = append(tables, old-s.fields[f.source].Pos)
		} else {
			tables = append(tables, buildField(b, f.Name(), f.encoding.arrow))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(metadata)) {
		key := b.CreateString(name)
		value := b.CreateString(metadata[name])
		b.StartObject(mostSlots)
		b.PrependUOffsetTSlot(pairKey, key, 0)
		b.PrependUOffsetTSlot(pairValue, value, 0)
		pairs = append(pairs, b.EndObject())
	}
	tableVector := b.CreateVectorOfTables(tables)
	pairVector := b.CreateVectorOfTables(pairs)
	b.StartObject(mostSlots)
	b.PrependUOffsetTSlot(schemaFields, tableVector, 0)
	b.PrependUOffsetTSlot(schemaMetadata, pairVector, 0)
	schema := b.EndObject()
	b.StartObject(mostSlots)
	b.PrependInt16Slot(messageVersion, version5, 0)
	b.PrependByteSlot(messageHeaderType, schemaHeader, 0)
	b.PrependUOffsetTSlot(messageHeader, schema, 0)
	b.Finish(b.EndObject())
	message := binary.LittleEndian.AppendUint32(nil, continuation)
	message = binary.LittleEndian.AppendUint32(message, uint32(len(b.FinishedBytes())))
	return base64.StdEncoding.EncodeToString(append(message, b.FinishedBytes()...))
}

func buildField(b *flatbuffers.Builder, name string, t arrowType) flatbuffers.UOffsetT {
	const never = -1 // a default, so that the slot is always written
	text := b.CreateString(name)
	children := b.CreateVectorOfTables(nil)
	var zone flatbuffers.UOffsetT
	if t.zone != "" {
		zone = b.CreateString(t.zone)
	}
	b.StartObject(mostSlots)
	switch t.code {
	case arrowInt:
		b.PrependInt32Slot(0, t.first, never)
		b.PrependBoolSlot(1, t.signed, false)
	case arrowFloat, arrowDate, arrowTimestamp:
		b.PrependInt16Slot(0, int16(t.first), never)
		b.PrependUOffsetTSlot(1, zone, 0)
	}
	details := b.EndObject()
	b.StartObject(mostSlots)
	b.PrependUOffsetTSlot(fieldName, text, 0)
	b.PrependBoolSlot(fieldNullable, true, false)
	b.PrependByteSlot(fieldTypeCode, t.code, 0)
	b.PrependUOffsetTSlot(fieldType, details, 0)
	b.PrependUOffsetTSlot(fieldChildren, children, 0)
	return b.EndObject()
}
