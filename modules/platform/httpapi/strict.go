package httpapi

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/i18n"
)

// checkStrict refuses what encoding/json would pass over or guess at: a member that the body's schema lacks or
// spells in another case, a repeated one, and null for an object. Other mistakes are left to huma.
func (g *Group) checkStrict(ctx huma.Context, next func(huma.Context)) {
	body, err := readBody(ctx)
	if err != nil {
		g.refuse(ctx, err)
		return
	}
	err = g.checkMembers(jsontext.NewDecoder(bytes.NewReader(body)), ctx.Operation().RequestBody.Content["application/json"].Schema)
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(err, jsontext.ErrDuplicateName) {
		err = badMember(syntax.JSONPointer, i18n.T("поле указано дважды", "the member is given twice"))
	}
	if fault.Is(err, fault.Invalid) {
		g.refuse(ctx, err)
		return
	}
	next(bufferedBody{ctx, bytes.NewReader(body)})
}

// checkMembers reads one value.
func (g *Group) checkMembers(decoder *jsontext.Decoder, schema *huma.Schema) error {
	if schema.Ref != "" {
		schema = g.api.OpenAPI().Components.Schemas.SchemaFromRef(schema.Ref)
	}
	kind := decoder.PeekKind()
	isObject, isList := kind == '{' && schema.Properties != nil, kind == '[' && schema.Items != nil
	if !isObject && !isList {
		err := decoder.SkipValue()
		if err == nil && kind == 'n' && schema.Properties != nil && decoder.StackDepth() > 0 {
			return badMember(decoder.StackPointer(), i18n.T("ожидается объект, а не null", "expected an object, not null"))
		}
		return err
	}

	_, err := decoder.ReadToken()
	for err == nil && decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
		inner := schema.Items
		if isObject {
			name, err := decoder.ReadToken()
			if err != nil {
				return err
			}
			if inner = schema.Properties[name.String()]; inner == nil {
				known := strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", ")
				return badMember(decoder.StackPointer(), i18n.T("неизвестное поле; допустимы %s", "unknown member; the known ones are %s").With(known))
			}
		}
		err = g.checkMembers(decoder, inner)
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}

func badMember(at jsontext.Pointer, problem i18n.Text) error {
	path := strings.Join(slices.Collect(at.Tokens()), ".")
	return fault.Translated(fault.Invalid, "invalid", i18n.T("%.200s: %s.", "%.200s: %s.").With(path, problem))
}
