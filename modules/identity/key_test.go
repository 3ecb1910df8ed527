package identity

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"sluice/modules/platform/fault"
	"sluice/modules/platform/postgres/pgtest"
	"sluice/modules/platform/secrets"
)

func isUnknown(t *testing.T, s *Service, accessKey string) bool {
	t.Helper()
	_, err := s.Key(t.Context(), accessKey)
	return errors.Is(err, ErrUnknownKey)
}

func TestKeyRotation(t *testing.T) {
	t.Parallel()
	s := newService(t)
	first := mustCreate(t, s, NewTenant{Name: "acme"})
	caller, err := s.AuthenticateKey(t.Context(), first.AccessKey, first.Secret)
	require.NoError(t, err)
	require.ErrorIs(t, s.RevokeKey(t.Context(), caller, first.AccessKey), ErrLastAdmin)

	require.True(t, isUnknown(t, s, "SECONDKEY"))
	second, err := s.AddKey(t.Context(), caller, NewKey{AccessKey: "SECONDKEY", SecretKey: "пароль: with a colon", Roles: []string{RoleAdmin}})
	require.NoError(t, err)
	require.NoError(t, s.RevokeKey(t.Context(), caller, first.AccessKey))
	assert.True(t, isUnknown(t, s, first.AccessKey))

	_, err = s.AuthenticateKey(t.Context(), second.AccessKey, first.Secret)
	require.ErrorIs(t, err, ErrUnknownKey)
	caller, err = s.AuthenticateKey(t.Context(), second.AccessKey, second.Secret)
	require.NoError(t, err)
	assert.Equal(t, first.Tenant.ID, caller.Tenant.ID)
	require.NoError(t, s.RevokeKey(t.Context(), Operator(first.Tenant), second.AccessKey))
}

func TestKeysGiveNoWayToMoreRoles(t *testing.T) {
	t.Parallel()
	s := newService(t)
	tenant, other := mustCreate(t, s, NewTenant{Name: "acme"}).Tenant, mustCreate(t, s, NewTenant{Name: "other"})
	admin := &Caller{Tenant: tenant, Roles: Roles{RoleAdmin}}

	_, err := s.AddKey(t.Context(), admin, NewKey{Roles: []string{RolePIIViewer}})
	assert.True(t, fault.Is(err, fault.Forbidden), err)
	_, err = s.AddKey(t.Context(), admin, NewKey{Roles: []string{"root"}})
	assert.True(t, fault.Is(err, fault.Invalid), err)
	_, err = s.Credentials(t.Context(), admin)
	assert.True(t, fault.Is(err, fault.NotFound), "the first key has both roles: %v", err)
	require.ErrorIs(t, s.RevokeKey(t.Context(), admin, other.AccessKey), ErrNoKey)

	plain, err := s.AddKey(t.Context(), admin, NewKey{})
	require.NoError(t, err)
	shown, err := s.Credentials(t.Context(), admin)
	require.NoError(t, err)
	assert.Equal(t, plain.Secret, shown.Secret)
}

func TestAKeyMovedToAnotherTenantDoesNotOpen(t *testing.T) {
	t.Parallel()
	s := newService(t)
	key, victim := mustCreate(t, s, NewTenant{Name: "a"}), mustCreate(t, s, NewTenant{Name: "b"})
	execute(t, s, "UPDATE control.access_keys SET tenant_id = $1", victim.Tenant.ID)
	_, err := s.Key(t.Context(), key.AccessKey)
	require.ErrorIs(t, err, secrets.ErrUnreadable)
}

func TestRevocationReachesOtherNodes(t *testing.T) {
	t.Parallel()
	url := pgtest.NewDatabase(t)
	s, listening, deaf := newNode(t, url), newNode(t, url), newNode(t, url)
	listening.Start()
	require.Eventually(t, func() bool { return listening.keys.clock.Load() == 1 }, patience, poll, "the listener connects")
	key := mustCreate(t, s, NewTenant{Name: "acme"})
	require.Eventually(t, func() bool { return listening.keys.clock.Load() == 2 }, patience, poll)
	require.False(t, isUnknown(t, listening, key.AccessKey))
	require.False(t, isUnknown(t, deaf, key.AccessKey))

	require.NoError(t, s.RevokeKey(t.Context(), Operator(key.Tenant), key.AccessKey))
	require.Eventually(t, func() bool { return listening.keys.clock.Load() == 3 }, patience, poll)
	assert.True(t, isUnknown(t, listening, key.AccessKey))
	assert.Eventually(t, func() bool { return isUnknown(t, deaf, key.AccessKey) }, patience, poll)
}

func TestKeyCache(t *testing.T) {
	t.Parallel()
	key := &Key{AccessKey: "KNOWNKEY", Tenant: &Tenant{ID: uuid.UUID{1}}}
	cacheOf := func(t *testing.T, load func(nth int32) (*Key, error)) (*keyCache, *atomic.Int32) {
		t.Helper()
		var loads atomic.Int32
		cache := newKeyCache(func(context.Context, string) (*Key, error) { return load(loads.Add(1)) })
		t.Cleanup(cache.close)
		return cache, &loads
	}

	t.Run("a warm key outlasts another tenant's change", func(t *testing.T) {
		cache, loads := cacheOf(t, func(int32) (*Key, error) { return key, nil })
		for range 10 {
			_, err := cache.get(t.Context(), key.AccessKey)
			require.NoError(t, err)
			cache.changed(uuid.UUID{2})
		}
		assert.EqualValues(t, 1, loads.Load())
	})

	t.Run("an unknown key is remembered, a malformed one never asked for", func(t *testing.T) {
		cache, loads := cacheOf(t, func(int32) (*Key, error) { return nil, nil })
		for _, accessKey := range []string{"NOSUCHKEY", "NOSUCHKEY", "", "nul\x00nul\x00", "\xff\xff\xff\xff\xff\xff\xff\xff"} {
			_, err := cache.get(t.Context(), accessKey)
			require.ErrorIs(t, err, ErrUnknownKey)
		}
		assert.EqualValues(t, 1, loads.Load())
	})

	t.Run("an outage is neither unknown nor remembered", func(t *testing.T) {
		cache, _ := cacheOf(t, func(nth int32) (*Key, error) {
			if nth == 1 {
				return nil, errBusy
			}
			return key, nil
		})
		_, err := cache.get(t.Context(), key.AccessKey)
		require.ErrorIs(t, err, errBusy)
		_, err = cache.get(t.Context(), key.AccessKey)
		require.NoError(t, err)
	})

	t.Run("a load that a revocation overtook is not kept", func(t *testing.T) {
		var cache *keyCache
		cache, _ = cacheOf(t, func(nth int32) (*Key, error) {
			if nth > 1 {
				return nil, nil
			}
			cache.changed(key.Tenant.ID)
			return key, nil
		})
		_, err := cache.get(t.Context(), key.AccessKey)
		require.NoError(t, err)
		_, err = cache.get(t.Context(), key.AccessKey)
		require.ErrorIs(t, err, ErrUnknownKey)
	})

	t.Run("a busy key is refreshed without a wait", func(t *testing.T) {
		cache, loads := cacheOf(t, func(nth int32) (*Key, error) {
			if nth > 1 {
				<-t.Context().Done()
			}
			return key, nil
		})
		assert.Eventually(t, func() bool {
			_, err := cache.get(t.Context(), key.AccessKey)
			return err == nil && loads.Load() == 2
		}, patience, 50*time.Millisecond)
	})
}

func BenchmarkKey(b *testing.B) {
	s := newService(b)
	key := mustCreate(b, s, NewTenant{Name: "acme"})
	b.ReportAllocs()
	b.ResetTimer()
	b.RunParallel(func(pb *testing.PB) {
		for ctx := b.Context(); pb.Next(); {
			if _, err := s.Key(ctx, key.AccessKey); err != nil {
				b.Error(err)
			}
		}
	})
}
