package jupyter

import (
	"bytes"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
)

// delimiter separates the routing frames of a message from the rest.
const delimiter = "<IDS|MSG>"

// A Message is something that the kernel published.
type Message struct {
	Type    string          // Such as "stream" or "display_data".
	Parent  string          // The identifier of the request that caused it.
	Content json.RawMessage // Its form depends on Type.
}

type header struct {
	ID       string `json:"msg_id"`
	Type     string `json:"msg_type"`
	Session  string `json:"session"`
	Username string `json:"username"`
	Date     string `json:"date"`
	Version  string `json:"version"`
}

// A session signs and checks messages with a secret shared with the kernel.
type session struct{ id, key string }

func newSession() session { return session{id: rand.Text(), key: rand.Text()} }

func (s session) sign(parts [][]byte) []byte {
	mac := hmac.New(sha256.New, []byte(s.key))
	for _, p := range parts {
		mac.Write(p)
	}
	return hex.AppendEncode(nil, mac.Sum(nil))
}

// encode returns the frames of a request, and its identifier.
func (s session) encode(kind string, content []byte) (frames [][]byte, id string, err error) {
	id = rand.Text()
	head, err := json.Marshal(header{
		ID: id, Type: kind, Session: s.id, Username: "render",
		Date: time.Now().UTC().Format(time.RFC3339Nano), Version: "5.3",
	})
	// Each request comes from a cell of its own, so that the kernel takes none for a second run of another.
	metadata := fmt.Appendf(nil, `{"cellId": %q}`, id)
	parts := [][]byte{head, []byte("{}"), metadata, content}
	return append([][]byte{[]byte(delimiter), s.sign(parts)}, parts...), id, err
}

// decode checks a message's signature and unpacks it.
func (s session) decode(frames [][]byte) (Message, error) {
	i := slices.IndexFunc(frames, func(f []byte) bool { return bytes.Equal(f, []byte(delimiter)) })
	if i < 0 || len(frames) < i+6 {
		return Message{}, errors.New("the kernel sent an incomplete message")
	}
	signature, parts := frames[i+1], frames[i+2:i+6]
	if !hmac.Equal(signature, s.sign(parts)) {
		return Message{}, errors.New("a message from the kernel has a wrong signature")
	}
	var head, parent header
	if err := errors.Join(json.Unmarshal(parts[0], &head), json.Unmarshal(parts[1], &parent)); err != nil {
		return Message{}, fmt.Errorf("the kernel sent an unreadable header: %w", err)
	}
	return Message{Type: head.Type, Parent: parent.ID, Content: parts[3]}, nil
}

// idle reports whether the message says that a request has been dealt with.
func (m Message) idle() bool {
	var status struct {
		State string `json:"execution_state"`
	}
	return m.Type == "status" && json.Unmarshal(m.Content, &status) == nil && status.State == "idle"
}
