package apitest

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/sr"

	"sluice/cmd/sluice/internal/apptest"
	"sluice/modules/accounts/identity"
)

const (
	idField    = `{"name":"id","type":"long"}`
	emailField = `{"name":"email","type":["null","string"],"default":null,"pii":true}`
	totalField = `{"name":"total","type":"int"}`
)

func avroRecord(fields ...string) sr.Schema {
	return sr.Schema{Schema: `{"type":"record","name":"Order","fields":[` + strings.Join(fields, ",") + `]}`}
}

func jsonSchema(text string) sr.Schema { return sr.Schema{Schema: text, Type: sr.TypeJSON} }

func registryClient(t *testing.T, server *apptest.Server, key *identity.Key) *sr.Client {
	t.Helper()
	registry, err := sr.NewClient(sr.URLs(server.URL+"/api/registry"), sr.BasicAuth(key.AccessKey, key.Secret))
	require.NoError(t, err)
	return registry
}

// sure unwraps a call that the test has no doubt about.
func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func assertRegistryError(t *testing.T, err error, code int, says string) {
	t.Helper()
	var refusal *sr.ResponseError
	if assert.ErrorAs(t, err, &refusal) {
		assert.Equal(t, code, refusal.ErrorCode, refusal.Message)
		assert.Equal(t, fmt.Sprint(code)[:3], fmt.Sprint(refusal.StatusCode))
		assert.Contains(t, refusal.Message, says)
	}
}

func TestRegistryServesAConfluentClient(t *testing.T) {
	t.Parallel()
	server, ctx := apptest.Start(t), t.Context()
	key := server.NewTenant(t)
	registry, stranger := registryClient(t, server, key), registryClient(t, server, server.NewTenant(t))
	const subject = "заказы/v 1"

	assert.Equal(t, []sr.SchemaType{sr.TypeAvro, sr.TypeJSON}, sure(registry.SupportedTypes(ctx)))
	first := sure(registry.CreateSchema(ctx, subject, avroRecord(idField)))
	assert.Equal(t, sr.SubjectSchema{Subject: subject, Version: 1, ID: 1, Schema: avroRecord(idField)}, first)
	assert.Equal(t, first, sure(registry.CreateSchema(ctx, subject, avroRecord(` { "type": "long", "name": "id" } `))))
	second := sure(registry.CreateSchema(ctx, subject, avroRecord(idField, emailField)))
	assert.Equal(t, first.ID, sure(registry.CreateSchema(ctx, "copy", first.Schema)).ID)

	assert.Equal(t, []string{"copy", subject}, sure(registry.Subjects(ctx)))
	assert.Equal(t, []string{"copy"}, sure(registry.Subjects(sr.WithParams(ctx, sr.SubjectPrefix("co")))))
	assert.Equal(t, []sr.SubjectSchema{first, second}, sure(registry.Schemas(ctx, subject)))
	assert.Equal(t, []sr.SubjectSchema{second}, sure(registry.AllSchemas(sr.WithParams(ctx, sr.LatestOnly, sr.Offset(1)))))
	assert.Equal(t, second, sure(registry.SchemaByVersion(ctx, subject, -1)))
	assert.Equal(t, second.Schema, sure(registry.SchemaByID(ctx, second.ID)))
	assert.Equal(t, second.Schema.Schema, sure(registry.SchemaTextByID(ctx, second.ID)))
	assert.Equal(t, first.Schema.Schema, sure(registry.SchemaTextByVersion(ctx, subject, 1)))
	assert.Equal(t, first, sure(registry.LookupSchema(ctx, subject, first.Schema)))
	assert.Equal(t, []string{"copy", subject}, sure(registry.SubjectsByID(ctx, first.ID)))
	assert.Equal(t, sr.ModeReadWrite, registry.Mode(ctx)[0].Mode)

	breaking := avroRecord(idField, totalField)
	assertRegistryError(t, errorOf(registry.CreateSchema(ctx, subject, breaking)), 409, "field 'total'")
	for _, version := range []int{1, -1, -2} {
		verdict := sure(registry.CheckCompatibility(ctx, subject, version, breaking))
		assert.False(t, verdict.Is)
		assert.Contains(t, strings.Join(verdict.Messages, ""), "field 'total'")
		assert.True(t, sure(registry.CheckCompatibility(ctx, subject, version, avroRecord())).Is)
	}
	assertRegistryError(t, errorOf(registry.LookupSchema(ctx, subject, breaking)), 40403, "")
	assertRegistryError(t, errorOf(registry.SchemaByVersion(ctx, subject, 3)), 40402, "")
	assertRegistryError(t, errorOf(registry.SchemaByVersion(ctx, subject, 0)), 42202, "")
	assertRegistryError(t, errorOf(registry.RegisterSchema(ctx, subject, breaking, 7, 7)), 42205, "ids")
	assertRegistryError(t, errorOf(stranger.SchemaByID(ctx, first.ID)), 40403, "")
	assertRegistryError(t, errorOf(stranger.SubjectVersions(ctx, subject)), 40401, subject)
	assertRegistryError(t, errorOf(registryClient(t, server, &identity.Key{AccessKey: "no", Secret: "no"}).Subjects(ctx)), 401, "")

	export := operator(t, server).must(200, "GET "+tenantPath(key)+"/export").list("schemas")
	require.Len(t, export, 4)
	assert.Equal(t, second.Schema.Schema, export[3]["schema"])

	assertRegistryError(t, registry.DeleteSchema(ctx, subject, 2, sr.HardDelete), 40407, "")
	require.NoError(t, registry.DeleteSchema(ctx, subject, -1, sr.SoftDelete))
	assertRegistryError(t, registry.DeleteSchema(ctx, subject, 2, sr.SoftDelete), 40406, "")
	assert.Equal(t, []int{1}, sure(registry.SubjectVersions(ctx, subject)))
	assert.Equal(t, []int{1, 2}, sure(registry.SubjectVersions(sr.WithParams(ctx, sr.ShowDeleted), subject)))
	assert.Equal(t, second.Schema, sure(registry.SchemaByID(ctx, second.ID)))
	assert.Equal(t, 3, sure(registry.CreateSchema(ctx, subject, second.Schema)).Version)

	assertRegistryError(t, errorOf(registry.DeleteSubject(ctx, subject, sr.HardDelete)), 40405, "")
	assert.Equal(t, []int{1, 3}, sure(registry.DeleteSubject(ctx, subject, sr.SoftDelete)))
	assertRegistryError(t, errorOf(registry.DeleteSubject(ctx, subject, sr.SoftDelete)), 40404, "")
	assert.Equal(t, []string{subject}, sure(registry.Subjects(sr.WithParams(ctx, sr.DeletedOnly))))
	assert.Equal(t, []int{1, 2, 3}, sure(registry.DeleteSubject(ctx, subject, sr.HardDelete)))
	assertRegistryError(t, errorOf(registry.SchemaByID(ctx, second.ID)), 40403, "")
	assert.Equal(t, first.Schema, sure(registry.SchemaByID(ctx, first.ID)), "another subject has it")
}

func TestRegistryModes(t *testing.T) {
	t.Parallel()
	server, ctx := apptest.Start(t), t.Context()
	registry := registryClient(t, server, server.NewTenant(t))
	set := func(level sr.CompatibilityLevel, subjects ...string) {
		result := registry.SetCompatibility(ctx, sr.SetCompatibility{Level: level}, subjects...)[0]
		require.NoError(t, result.Err)
		require.Equal(t, level, result.Level)
	}

	// Each last version suits the one before it in both directions, and the first in only one.
	const optional = `{"name":"total","type":"int","default":0}`
	property := func(kind string) sr.Schema { return jsonSchema(`{"properties":{"total":{"type":"` + kind + `"}}}`) }
	for name, c := range map[string]struct {
		versions []sr.Schema
		refusing []sr.CompatibilityLevel
	}{
		"avro added":   {[]sr.Schema{avroRecord(), avroRecord(optional), avroRecord(totalField)}, []sr.CompatibilityLevel{sr.CompatBackwardTransitive}},
		"avro dropped": {[]sr.Schema{avroRecord(totalField), avroRecord(optional), avroRecord()}, []sr.CompatibilityLevel{sr.CompatForwardTransitive}},
		"json widened": {[]sr.Schema{property("integer"), jsonSchema(`{}`), property("number")}, []sr.CompatibilityLevel{sr.CompatForwardTransitive}},
		"json changed": {[]sr.Schema{property("integer"), property("string")}, []sr.CompatibilityLevel{
			sr.CompatBackward, sr.CompatForward, sr.CompatFull, sr.CompatBackwardTransitive, sr.CompatForwardTransitive,
		}},
	} {
		for level := sr.CompatNone; level <= sr.CompatFullTransitive; level++ {
			subject, last := name+level.String(), len(c.versions)-1
			set(level, subject)
			for _, version := range c.versions[:last] {
				require.NoError(t, errorOf(registry.CreateSchema(ctx, subject, version)), subject)
			}
			err := errorOf(registry.CreateSchema(ctx, subject, c.versions[last]))
			if level == sr.CompatFullTransitive || slices.Contains(c.refusing, level) {
				assertRegistryError(t, err, 409, "field 'total'")
			} else {
				assert.NoError(t, err, subject)
			}
		}
	}

	assert.Equal(t, sr.CompatBackward, registry.Compatibility(ctx)[0].Level)
	set(sr.CompatNone)
	assertRegistryError(t, registry.Compatibility(ctx, "plain")[0].Err, 40408, "")
	assert.Equal(t, sr.CompatNone, registry.Compatibility(sr.WithParams(ctx, sr.DefaultToGlobal), "plain")[0].Level)
	set(sr.CompatFull, "plain")
	assert.Equal(t, sr.CompatFull, registry.ResetCompatibility(ctx, "plain")[0].Level)
	sure(registry.CreateSchema(ctx, "plain", avroRecord()))
	sure(registry.CreateSchema(ctx, "plain", property("string")))
}

func TestRegistryReferences(t *testing.T) {
	t.Parallel()
	server, ctx := apptest.Start(t), t.Context()
	registry := registryClient(t, server, server.NewTenant(t))
	for _, c := range []struct {
		name        string
		part, whole sr.Schema
	}{
		{"Order", avroRecord(idField), sr.Schema{Schema: `{"type":"array","items":"Order"}`}},
		{"part.json", jsonSchema(`{"required":["id"]}`), jsonSchema(`{"items":{"$ref":"part.json"}}`)},
	} {
		assertRegistryError(t, errorOf(registry.CreateSchema(ctx, "whole "+c.name, c.whole)), 42201, c.name)
		c.whole.References = []sr.SchemaReference{{Name: c.name, Subject: c.name, Version: 1}}
		assertRegistryError(t, errorOf(registry.CreateSchema(ctx, "whole "+c.name, c.whole)), 42201, "does not exist")
		sure(registry.CreateSchema(ctx, c.name, c.part))
		whole := sure(registry.CreateSchema(ctx, "whole "+c.name, c.whole))
		assert.Equal(t, c.whole, whole.Schema)
		assert.Equal(t, []sr.SubjectSchema{whole}, sure(registry.SchemaReferences(ctx, c.name, 1)))
		assert.True(t, sure(registry.CheckCompatibility(ctx, whole.Subject, 1, c.whole)).Is)
		assertRegistryError(t, errorOf(registry.DeleteSubject(ctx, c.name, sr.SoftDelete)), 42206, "refers")
	}
}

func TestRegistryRefusesBadInputAndStoresNothing(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	me := anonymous(t, server).key(server.NewTenant(t))
	const register = "POST /api/registry/subjects/s/versions"
	body := func(s sr.Schema) string { return string(sure(json.Marshal(s))) }
	run(t, []scenario{
		{me, register, `{`, 400, `"error_code":400`},
		{me, register, `{}`, 422, "42201"},
		{me, register, `{"schema":{"type":"int"}}`, 400, "schema"},
		{me, register, body(avroRecord(`{"name":"a","type":"nope"}`)), 422, "nope"},
		{me, register, body(jsonSchema(`{"$ref":"` + server.URL + `/api/openapi.json"}`)), 422, "reads no URL or file"},
		{me, register, body(jsonSchema(strings.Repeat(`{"not":`, 100_000))), 422, "nested too deep"},
		{me, register, body(jsonSchema(`{"title":"` + strings.Repeat("x", 1<<20) + `"}`)), 422, "42209"},
		{me, register, body(jsonSchema(`{"title":"` + strings.Repeat("x", 3<<20) + `"}`)), 413, `"error_code":413`},
		{me, register, `{"schema":"syntax = \"proto3\";","schemaType":"PROTOBUF"}`, 422, "PROTOBUF"},
		{me, "POST /api/registry/subjects/" + strings.Repeat("s", 256) + "/versions", body(avroRecord()), 422, "42208"},
		{me, "PUT /api/registry/config", `{"compatibility":"SIDEWAYS"}`, 422, "42203"},
		{me, "GET /api/registry/schemas/ids/99999999999", "", 404, "40403"},
		{me, "GET /api/registry/subjects/%00%ff/versions", "", 404, "40401"},
		{me, "GET /api/registry/schemas?deleted=true", "", 200, "[]"},
		{me, register, `{"schema":"\"int\"","schemaType":null,"references":null,"metadata":null,"ruleSet":null}`, 200, `"id":1,`},
	})
}

func TestRegistryVersionsAreAddedInTurnAndAudited(t *testing.T) {
	t.Parallel()
	server := apptest.Start(t)
	key := server.NewTenant(t)
	nodes := []*sr.Client{registryClient(t, server, key), registryClient(t, server.StartNode(t), key)}
	var racing sync.WaitGroup
	for i, kind := range []string{"int", "string", "boolean", "null", "int", "string"} {
		racing.Go(func() { _, _ = nodes[i%2].CreateSchema(t.Context(), "s", avroRecord(`{"name":"a","type":"`+kind+`"}`)) })
	}
	racing.Wait()
	assert.Equal(t, []int{1}, sure(nodes[0].SubjectVersions(t.Context(), "s")), "no two of them are compatible")

	me := anonymous(t, server).key(key)
	me.must(200, "PUT /api/registry/config/s", `{"compatibility":"NONE"}`)
	once := me.with("X-Operation-Id", uuid.Must(uuid.NewV7()).String())
	for range 2 {
		assert.JSONEq(t, "[1]", once.must(200, "DELETE /api/registry/subjects/s").text)
	}
	var acts []any
	for _, entry := range me.must(200, "GET /api/audit").list("items") {
		if entry["target"] == "s" {
			acts = append(acts, entry["action"])
		}
	}
	assert.Equal(t, []any{"schema.delete", "schema.configure", "schema.register"}, acts)
}

func TestAnAvroSchemaIsKnownInAnySpelling(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	registry, ctx := registryClient(t, d.server, d.owner), t.Context()
	const (
		written = `{"type":"record","namespace":"shop","name":"Order","aliases":["B","A"],"fields":[{"name":"id","type":{"type":"long"},"order":"ascending"},
			{"name":"kind","type":{"type":"enum","name":"Kind","symbols":["A"]}},{"name":"was","type":{"type":"array","items":"Kind"},"default":[]}]}`
		printed = `{"name":"shop.Order","type":"record","aliases":["shop.A","shop.B"],"fields":[{"name":"id","type":"long","aliases":[]},
			{"name":"kind","type":{"name":"shop.Kind","type":"enum","symbols":["A"]}},{"name":"was","type":{"type":"array","items":"shop.Kind"},"default":[]}]}`
	)
	first := sure(registry.CreateSchema(ctx, "orders", sr.Schema{Schema: written}))
	for range 2 {
		assert.Equal(t, first.ID, sure(registry.LookupSchema(ctx, "orders", sr.Schema{Schema: printed})).ID)
		assert.Equal(t, 1, sure(registry.CreateSchema(ctx, "orders", sr.Schema{Schema: printed})).Version)
		d.psql(`UPDATE "Schemas" SET "Canonical" = false, "Fingerprint" = 'of its text'`)
	}
	for i, change := range [][2]string{{`"default":[]`, `"default":["A"]`}, {`"type":"long"`, `"type":"long","pii":true`}} {
		assert.Equal(t, i+2, sure(registry.CreateSchema(ctx, "orders", sr.Schema{Schema: strings.Replace(printed, change[0], change[1], 1)})).Version)
	}
}

// Confluent's Go serializer asks for a topic's associations first, and goes on only if the refusal has this number.
func TestAnUnknownRouteOfTheRegistryHasAnErrorCode(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	assert.Contains(t, d.must(404, "GET /api/registry/associations/resources/-/orders").text, `"error_code":404,"message":"No such route."`)
	assert.Contains(t, d.must(405, "PATCH /api/registry/subjects").text, `"error_code":405`)
	assert.NotContains(t, d.must(404, "GET /api/nothing").text, "error_code")
}
