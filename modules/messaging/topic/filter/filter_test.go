package filter

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func indexOf(t *testing.T, nested bool, texts ...string) (*Index, map[int]*Policy) {
	t.Helper()
	policies := map[int]*Policy{}
	for i, text := range texts {
		policy, err := Parse(text, nested)
		require.NoError(t, err, text)
		policies[i] = policy
	}
	return NewIndex(policies), policies
}

func matches(t *testing.T, index *Index, fields Fields) []int {
	t.Helper()
	ids, err := index.Match(fields)
	require.NoError(t, err)
	return ids
}

func TestOperatorsOnABody(t *testing.T) {
	for _, c := range []struct{ policy, accepted, refused string }{
		{`{"a":["x",1,true,null]}`, `{"a":"x"} {"a":1.0} {"a":true} {"a":null} {"a":["y","x"]}`, `{"a":"X"} {"a":"1"} {"a":false} {"b":"x"} {"a":[]}`},
		{`{"a":["x"],"b":["y"]}`, `{"a":"x","b":"y","c":1}`, `{"a":"x"} {"a":"y","b":"x"}`},
		{`{"a":{"b":["x"]}}`, `{"a":{"b":"x"}} {"a":[{"b":"y"},{"b":"x"}]}`, `{"b":"x"} {"a":"x"}`},
		{`{"a":[{"prefix":"or"}]}`, `{"a":"order"}`, `{"a":"Order"} {"a":"for"}`},
		{`{"a":[{"suffix":"5"}]}`, `{"a":"15"}`, `{"a":15} {"a":"51"}`},
		{`{"a":[{"equals-ignore-case":"ёж"}]}`, `{"a":"ЁЖ"}`, `{"a":"еж"}`},
		{`{"a":[{"wildcard":"a*b\\**c"}]}`, `{"a":"ab*c"} {"a":"a-b*-c"}`, `{"a":"ab-c"} {"a":"ab*cd"}`},
		{`{"a":[{"wildcard":"ab*ba"}]}`, `{"a":"abba"}`, `{"a":"aba"}`},
		{`{"a":[{"anything-but":["x",1]}]}`, `{"a":"y"} {"a":2} {"a":["x","y"]}`, `{"a":"x"} {"a":1} {"b":"y"}`},
		{`{"a":[{"anything-but":{"prefix":"or"}}]}`, `{"a":"refund"}`, `{"a":"order"} {}`},
		{`{"a":[{"numeric":[">",0,"<=",5]}]}`, `{"a":5} {"a":0.1}`, `{"a":0} {"a":5.1} {"a":"3"}`},
		{`{"a":[{"numeric":["=",301.5]}]}`, `{"a":3.015e2}`, `{"a":301}`},
		{`{"a":[{"cidr":"10.0.0.0/24"}]}`, `{"a":"10.0.0.255"}`, `{"a":"10.0.1.0"} {"a":"ten"}`},
		{`{"a":[{"exists":true}]}`, `{"a":0} {"a":null}`, `{"b":0} {"a":{"b":1}}`},
		{`{"a":[{"exists":false},"x"]}`, `{"b":0} {"a":"x"}`, `{"a":"y"}`},
		{`{"k":["o"],"$or":[{"a":["x"]},{"b":["y"]}]}`, `{"k":"o","a":"x"} {"k":"o","b":"y"}`, `{"a":"x"} {"k":"o","a":"y"}`},
	} {
		index, _ := indexOf(t, true, c.policy)
		for want, bodies := range map[int]string{1: c.accepted, 0: c.refused} {
			for body := range strings.FieldsSeq(bodies) {
				fields, isObject := index.BodyFields(body)
				require.True(t, isObject, body)
				assert.Len(t, matches(t, index, fields), want, "%s on %s", c.policy, body)
			}
		}
	}
}

func TestAnAttributeIsReadByItsType(t *testing.T) {
	index, _ := indexOf(t, false, `{"a":[7]}`, `{"a":["7"]}`, `{"a":[{"exists":true}]}`)
	for attribute, want := range map[[2]string][]int{
		{"Number", "7.0"}: {0, 2}, {"String", "7"}: {1, 2}, {"String.Array", `[7,"7"]`}: {0, 1, 2}, {"String.Array", "7"}: {0, 2}, {"Binary", ""}: {2},
	} {
		fields := Fields{}
		fields.AddAttribute("a", attribute[0], attribute[1])
		assert.Equal(t, want, matches(t, index, fields), attribute)
	}
}

func TestABadPolicyIsRefusedWithItsPlace(t *testing.T) {
	values := `["` + strings.Repeat(`x","`, 12) + `x"]`
	for policy, want := range map[string]string{
		`[]`:                                "must be a JSON object",
		`{"a":["x"}`:                        "at byte 10",
		`{"a":"x"}`:                         `"a" must be an object or an array`,
		`{"a":[]}`:                          `Empty arrays are not allowed, at "a"`,
		`{"a":{"b":["x"]}}`:                 `does not support nested filter policy, at "a"`,
		`{"a":[{"like":"x"}]}`:              `unrecognized match type "like", at "a"`,
		`{"a":[{"numeric":["<",5,">",0]}]}`: "bottom",
		`{"a":[{"cidr":"10.0.0.0"}]}`:       "malformed CIDR",
		`{"a":[{"exists":"no"}]}`:           "true or false",
		`{"a":` + values + `,"b":` + values + `}`:           "more than 150 combinations",
		`{"a":[1],"b":[1],"c":[1],"d":[1],"e":[1],"f":[1]}`: "more than 5 keys",
	} {
		_, err := Parse(policy, false)
		assert.ErrorContains(t, err, want, policy)
	}
}

func TestTheIndexFindsWhatTryingEveryPolicyWould(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	items := []string{`"x"`, `"y"`, `"xy"`, `1`, `{"prefix":"x"}`, `{"exists":false}`, `{"exists":true}`, `{"anything-but":"x"}`}
	pick := func(most int) string { return items[random.IntN(most)] }
	var texts []string
	for range 200 {
		texts = append(texts, fmt.Sprintf(`{"%c":[%s,%s],"$or":[{"c":[%s]},{"d":[%s]}]}`, 'a'+random.IntN(2), pick(8), pick(8), pick(8), pick(8)))
	}
	index, policies := indexOf(t, true, texts...)
	for range 300 {
		fields, _ := index.BodyFields(fmt.Sprintf(`{"%c":[%s,%s],"%c":%s}`, 'a'+random.IntN(2), pick(4), pick(4), 'c'+random.IntN(2), pick(4)))
		var want []int
		for id := range texts {
			accepted := false
			for _, clauses := range policies[id].alternatives {
				accepted = accepted || clauses[0].holds(fields) && clauses[1].holds(fields)
			}
			if accepted {
				want = append(want, id)
			}
		}
		require.Equal(t, want, matches(t, index, fields))
	}
}
