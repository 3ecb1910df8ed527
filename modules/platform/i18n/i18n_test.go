package i18n

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAcceptedDefaultsToRussian(t *testing.T) {
	for header, want := range map[string]Language{
		"": Russian, "*": Russian, "de": Russian, ";;q=": Russian, "ru-RU,en;q=0.9": Russian,
		"en": English, "EN-gb": English, "de,en;q=0.5": English, "ru;q=0.1,en": English,
	} {
		assert.Equal(t, want, Accepted(header), header)
	}
}

func TestAnArgumentFollowsTheLanguage(t *testing.T) {
	assert.Equal(t, Text{RU: "2: да", EN: "2: yes"}, T("%d: %s", "%d: %s").With(2, T("да", "yes")))
	assert.Equal(t, "only", Text{EN: "only"}.For(Russian))
}

var verb = regexp.MustCompile(`%[-+# 0-9.\[\]]*[a-zA-Z%]`)

func TestEveryTextIsInBothLanguages(t *testing.T) {
	files, texts := token.NewFileSet(), 0
	check := func(node ast.Node) bool {
		if call, ok := node.(*ast.CallExpr); ok && callsT(call) {
			texts++
			where, ru, en := files.Position(call.Pos()), literal(call.Args[0]), literal(call.Args[1])
			assert.NotEmpty(t, ru, where)
			assert.NotEmpty(t, en, where)
			assert.NotRegexp(t, `\p{Cyrillic}`, en, where)
			assert.Equal(t, verb.FindAllString(ru, -1), verb.FindAllString(en, -1), where)
			if strings.Count(en, " ") > 2 {
				assert.Regexp(t, `\p{Cyrillic}`, ru, where)
			}
		}
		return true
	}
	for _, root := range []string{"../..", "../../../cmd"} {
		require.NoError(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") {
				return err
			}
			file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
			if err == nil {
				ast.Inspect(file, check)
			}
			return err
		}))
	}
	assert.Greater(t, texts, 100)
}

func callsT(call *ast.CallExpr) bool {
	selector, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return false
	}
	pkg, ok := selector.X.(*ast.Ident)
	return ok && pkg.Name == "i18n" && selector.Sel.Name == "T"
}

// literal returns "" for anything but a string literal, or a sum of them.
func literal(expr ast.Expr) (text string) {
	switch expr := expr.(type) {
	case *ast.BasicLit:
		text, _ = strconv.Unquote(expr.Value)
	case *ast.BinaryExpr:
		text = literal(expr.X) + literal(expr.Y)
	}
	return text
}
