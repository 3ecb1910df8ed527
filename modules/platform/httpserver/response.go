package httpserver

import "net/http"

// response remembers what metrics and traces need to know about an answer.
type response struct {
	http.ResponseWriter

	status int    // 0 until the header is written
	route  string // from a bounded set, never the request's own path
	action string // of an SQS request
}

func (w *response) WriteHeader(status int) {
	if w.status == 0 && status >= http.StatusOK {
		w.status = status
	}
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Write(data []byte) (int, error) {
	if w.status == 0 {
		w.status = http.StatusOK
	}
	return w.ResponseWriter.Write(data)
}

// Flush is spelled out because gin looks for it without unwrapping.
func (w *response) Flush() {
	_ = http.NewResponseController(w.ResponseWriter).Flush() // the next Write reports a lost client
}

// Unwrap lets an [http.ResponseController] reach the connection.
func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }
