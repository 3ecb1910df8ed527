package main

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// server is a running "sluice serve".
type server struct {
	cmd        *exec.Cmd
	url, token string
}

type tenant struct {
	ID        string `json:"id"`
	Schema    string `json:"schema"`
	AccessKey string `json:"access_key"`
	SecretKey string `json:"secret_key"`
}

// sluice prepares a command that knows only the lab's own settings.
func (l *lab) sluice(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(l.ctx, must(filepath.Abs(l.binary)), args...)
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.Dir, cmd.Env = l.dir, []string{"SLUICE_DATA_DIR=" + filepath.Join(l.dir, "data"), "SLUICE_ADDR=127.0.0.1:0", "SLUICE_RATES_URL="}
	for _, name := range []string{"PATH", "HOME", "CONDA_PREFIX", "SLUICE_POSTGRES_BIN", "SLUICE_PPROF_ADDR"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	return cmd
}

// serve starts the server, and returns when it is ready.
func (l *lab) serve() {
	s := &server{cmd: l.sluice("serve"), token: rand.Text()}
	s.cmd.Env = append(s.cmd.Env, "SLUICE_ADMIN_TOKEN="+s.token)
	logs := bufio.NewScanner(must(s.cmd.StderrPipe()))
	check(s.cmd.Start())

	for last := ""; s.url == ""; last = logs.Text() {
		if !logs.Scan() {
			check(errors.Join(fmt.Errorf("the server did not start: %s", last), s.cmd.Wait()))
		}
		var line struct{ Message, URL string }
		if json.Unmarshal(logs.Bytes(), &line) == nil && line.Message == "sluice is ready" {
			s.url = line.URL
		}
	}
	go func() {
		for logs.Scan() {
			if !strings.Contains(logs.Text(), `"level":"INFO"`) {
				fmt.Fprintln(os.Stderr, logs.Text())
			}
		}
	}()
	l.server = s
}

func (s *server) stop() {
	_ = s.cmd.Process.Signal(syscall.SIGTERM) // fails only if it has exited
	_ = s.cmd.Wait()                          // its log has said why
}

// admin calls the operator's API, and decodes the answer into result unless that is nil.
func (l *lab) admin(method, path string, body, result any) {
	request := l.request(method, "/admin"+path, body)
	request.Header.Set("Authorization", "Bearer "+l.server.token)
	check(call(request, result))
}

func (l *lab) request(method, path string, body any) *http.Request {
	request := must(http.NewRequestWithContext(l.ctx, method, l.server.url+path, bytes.NewReader(must(json.Marshal(body)))))
	request.Header.Set("Content-Type", "application/json")
	return request
}

func call(request *http.Request, result any) error {
	response, err := apiClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s %s: %s", request.Method, request.URL.Path, answer)
	case err != nil || result == nil:
		return err
	}
	return json.Unmarshal(answer, result)
}

func (l *lab) newTenant() (t tenant) {
	l.admin(http.MethodPost, "/tenants", map[string]string{"name": rand.Text()}, &t)
	return t
}

func (l *lab) newQueue(t tenant, name string) {
	attributes := map[string]string{"FifoQueue": fmt.Sprint(strings.HasSuffix(name, ".fifo"))}
	l.admin(http.MethodPost, "/tenants/"+t.ID+"/queues", map[string]any{"name": name, "attributes": attributes}, nil)
}

// psql runs statements, each in its own transaction, and returns their bare output.
func (l *lab) psql(statements ...string) string {
	args := []string{"psql", "-XAtq", "-v", "ON_ERROR_STOP=1"}
	for _, statement := range statements {
		args = append(args, "-c", statement)
	}
	return strings.TrimSpace(output(l.sluice(args...)))
}

func output(cmd *exec.Cmd) string {
	text, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %s", cmd.Path, exit.Stderr)
	}
	return string(must(text, err))
}
