package aws

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"net/http"
	"strings"
)

// SQSNamespace is also that of an error that comes before the service is known.
const SQSNamespace = "http://queue.amazonaws.com/doc/2012-11-05/"

var xmlContentType = []string{"text/xml"}

// queryProtocol is the older protocol: a form in, XML out.
type queryProtocol struct{}

func (queryProtocol) ContentType() []string { return xmlContentType }

func (queryProtocol) Decode(service *Service, r *http.Request, body []byte) (*Action, any, error) {
	if r.Method != http.MethodGet && r.Method != http.MethodPost {
		return nil, nil, invalidAction("A Query request is a GET or a POST.")
	}
	parameters, err := parseForm(r.URL.RawQuery, string(body))
	if err != nil {
		return nil, nil, err
	}
	name, ok := parameters.under("Action").value()
	if !ok && r.Method == http.MethodGet {
		return nil, nil, errNoAction
	} else if !ok {
		return nil, nil, invalidAction("The request must name an action, in the parameter Action or the header %s.", targetHeader)
	}
	action, err := service.action(name)
	if err != nil {
		return nil, nil, err
	}
	if action.RootOnly && strings.Trim(r.URL.Path, "/") != "" {
		return action, nil, actionNotHere(name)
	}
	in := action.NewInput()
	return action, in, parameters.decode(in)
}

func (queryProtocol) EncodeResult(dst io.Writer, service *Service, action, requestID string, output any) error {
	_, _ = io.WriteString(dst, xml.Header+"<"+action+`Response xmlns="`+service.Namespace+`">`) // the last write reports
	if output != nil {
		if err := xml.NewEncoder(dst).EncodeElement(output, xml.StartElement{Name: xml.Name{Local: action + "Result"}}); err != nil {
			return err
		}
		end := "></" + action + "Result>"
		if buffer, ok := dst.(*bytes.Buffer); ok && bytes.HasSuffix(buffer.Bytes(), []byte("<"+action+"Result"+end)) { // AWS writes <XResult/>
			buffer.Truncate(buffer.Len() - len(end))
			buffer.WriteString("/>")
		}
	}
	_, err := io.WriteString(dst, "<ResponseMetadata><RequestId>"+requestID+"</RequestId></ResponseMetadata></"+action+"Response>")
	return err
}

func (queryProtocol) encodeError(dst *bytes.Buffer, _ http.Header, requestID string, f Failure) {
	if f.Code == codeNoAction {
		dst.WriteString("<" + codeNoAction + "/>\n")
		return
	}
	dst.WriteString(xml.Header + `<ErrorResponse xmlns="` + cmp.Or(f.namespace, SQSNamespace) + `"><Error><Type>` + f.party() + "</Type><Code>" + f.Code + "</Code><Message>")
	_ = xml.EscapeText(dst, []byte(f.queryMessage())) // writing to a buffer cannot fail
	dst.WriteString("</Message><Detail/></Error><RequestId>" + requestID + "</RequestId></ErrorResponse>")
}

// queryMessage is the error's text in the Query protocol, which has its own sentence for a missing queue.
func (f Failure) queryMessage() string {
	if rest, ok := strings.CutPrefix(f.Message, "The specified queue does not exist."); ok {
		return "The specified queue does not exist for this wsdl version." + rest
	}
	return f.Message
}

// isBareGet tells whether r only opens a URL, as a browser does.
func isBareGet(r *http.Request) bool {
	return r.Method == http.MethodGet && r.ContentLength == 0 && len(r.Header[targetHeader]) == 0 && !r.URL.Query().Has("Action")
}
