// Package fit says how well a job suits a user, from their own description of their work
// and from the jobs that they took and trashed. It is pure, and needs no model from outside.
//
// A [Job] is boiled down to [Terms] once, and stored so. A [Taste] then scores any number of them quickly.
package fit

import (
	"encoding/binary"
	"hash/fnv"
	"iter"
	"slices"
	"strings"

	"sluice/modules/leads/textparse"
)

// A term is a word's hash with, in its lowest bits, the part of the job that has it. Terms are
// stored: a change to how they are made must come with a migration that empties them.
type term uint32

// The parts of a job.
const (
	inTitle term = iota
	inStack
	inBody
	inLevel
	inFormat
	inPlace
	inChannel
	inFlags

	partBits term = 7
)

// maxBodyWords keeps a job's terms to a few hundred bytes.
const maxBodyWords = 48

var closed = termOf(inFlags, "closed")

func termOf(part term, stem string) term {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(stem)) // it cannot fail
	return term(hash.Sum32())&^partBits | part
}

func (t term) part() term { return t & partBits }

// word is the same in every part.
func (t term) word() term { return t &^ partBits }

// Terms are a job's terms, four bytes each.
type Terms []byte

func (all Terms) each() iter.Seq[term] {
	return func(yield func(term) bool) {
		for rest := all; len(rest) >= 4 && yield(term(binary.LittleEndian.Uint32(rest))); {
			rest = rest[4:]
		}
	}
}

func (all Terms) has(wanted term) bool {
	for t := range all.each() {
		if t == wanted {
			return true
		}
	}
	return false
}

// Cover reports whether every one of others is among the terms.
func (all Terms) Cover(others Terms) bool {
	for t := range others.each() {
		if !all.has(t) {
			return false
		}
	}
	return true
}

// Job is what is known of an offer. As a filter, it is what an offer must have.
type Job struct {
	Title, Body, Location, Format string
	Stack, Levels, Channels       []string
	Closed                        bool
}

// spelled is a term, and the job's own spelling of it.
type spelled struct {
	term
	text string
}

func (j Job) spell() []spelled {
	all := make([]spelled, 0, 2*maxBodyWords)
	add := func(part term, stem, text string) {
		if stem == "" {
			return
		}
		t := termOf(part, stem)
		for i := range all {
			if all[i].term == t || part <= inBody && all[i].word() == t.word() {
				return
			}
		}
		all = append(all, spelled{t, text})
	}
	for _, tool := range j.Stack {
		add(inStack, toolStem(tool), tool)
	}
	for word := range words(j.Title) {
		if !isTool(word) {
			add(inTitle, topicStem(word), word)
		} else if t := termOf(inTitle, toolStem(word)); !slices.ContainsFunc(all, func(known spelled) bool { return known.term == t }) {
			all = append(all, spelled{t, word}) // the title's tool is the main one, and so counts twice
		}
	}
	most := len(all) + maxBodyWords
	for word := range words(j.Body) {
		if len(all) == most {
			break
		}
		if !slices.Contains(j.Stack, word) {
			add(inBody, topicStem(word), word)
		}
	}
	for _, level := range j.Levels {
		add(inLevel, textparse.CanonicalLevel(level), level)
	}
	for word := range words(j.Location) {
		add(inPlace, stem(word), word)
	}
	for _, channel := range j.Channels {
		add(inChannel, channel, channel)
	}
	if add(inFormat, j.Format, j.Format); j.Closed {
		all = append(all, spelled{term: closed})
	}
	return all
}

// Terms is never nil.
func (j Job) Terms() Terms { return pack(j.spell()) }

func pack(all []spelled) Terms {
	terms := make(Terms, 0, 4*len(all))
	for _, t := range all {
		terms = binary.LittleEndian.AppendUint32(terms, uint32(t.term))
	}
	return terms
}

func toolStem(name string) string { return strings.ToLower(textparse.CanonicalStack(name)) }
