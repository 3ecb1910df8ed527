// Package textparse reads job posts in Russian, English and Ukrainian. It is pure: text and
// settings in, fields out, in time that grows no faster than the text.
//
// [Read] wraps a post as a [Text], which is cleaned once however many questions it is asked.
// A pipeline asks them in this order:
//
//	for _, offer := range textparse.Read(post).Offers() { // a digest's jobs, or the post itself
//		stopPhrases.Find(offer.String()) // compiled once, by NewPhrases
//		offer.FindResume(options)
//		offer.FindNonOffer()             // an advert, a vendor, news, chat or a closed job
//		Symbols(offer.String())          // what tells apart two texts with the same letters
//		offer.Fingerprint()              // for SameJob: a repost, or a teaser of a known job
//		offer.Parse(options)             // the card's fields
//	}
//
// A notice that a job is filled is no offer, but it has the fingerprint of the job that it
// repeats, so its [Post.Closed] can be carried to that job's card.
//
// Inside, a post is cut into segments, each under the label that it follows («Требования:»,
// «Salary:»). Every answer is read from that document by look-ups in word lists, which live
// in the *_words.go files. Where those leave doubt whether it is an offer, or of which type, a small
// model of wording is asked too. It is learned from the posts in examples/, so a new kind of miss is
// best mended by a few more of them.
package textparse
