package httpserver

import (
	"net/http"
	"time"
)

// writeTimeout frees an answer that its client has stopped reading. A stream sets its own as it goes.
const writeTimeout = time.Minute

// response remembers what metrics and traces need to know about an answer.
type response struct {
	http.ResponseWriter

	exchange exchange

	status int    // 0 until the header is written
	route  string // from a bounded set, never the request's own path
	action string // of an SQS request
}

func (w *response) begin(status int) {
	w.status = status
	_ = http.NewResponseController(w.ResponseWriter).SetWriteDeadline(time.Now().Add(writeTimeout)) // fails only on a closed connection
}

func (w *response) WriteHeader(status int) {
	if w.status == 0 && status >= http.StatusOK {
		w.begin(status)
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Write(data []byte) (int, error) {
	if w.status == 0 {
		w.begin(http.StatusOK)
	}
	return w.exchange.write(w.ResponseWriter, data)
}

// Flush is spelled out because gin looks for it without unwrapping.
func (w *response) Flush() { w.exchange.flush(w.ResponseWriter) }

// Unwrap lets an [http.ResponseController] reach the connection.
func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }
