package postfile

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"sluice/modules/platform/i18n"
)

// A spreadsheet's numbers for the days from 1982 to 2119.
const firstDayNumber, lastDayNumber = 30_000, 80_000

var (
	dateLayouts = []string{
		"2006-1-2", "2006/1/2", "2006.1.2", "20060102", "2.1.2006", "2.1.06",
		"2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2 2006", "January 2 2006", "Mon 2 Jan 2006",
	}
	clockLayouts = []string{"15:04:05", "15:04", "3:04:05PM", "3:04PM"}
	zoneLayouts  = []string{"Z07:00", "Z0700", "Z07", ""}

	dateAndClock = regexp.MustCompile(`^(.+?)(?:[T ]+(\d{1,2}:\d\d.*))?$`)
	yearLast     = regexp.MustCompile(`^(\d{1,2})[/-](\d{1,2})[/-](\d{4}|\d\d)$`)
	zoneNames    = strings.NewReplacer(" ", "", "UTC+", "+", "UTC-", "-", "GMT+", "+", "GMT-", "-", "UTC", "Z", "GMT", "Z", "MSK", "+03")

	spreadsheetEpoch = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
)

// parseTime reads a number or a date. One without a zone is UTC. A blank is the zero time.
func parseTime(name, written string) (time.Time, error) {
	written = strings.TrimSpace(written)
	if isBlank(written) || written == "0" {
		return time.Time{}, nil
	}
	if at, ok := timeFromNumber(written); ok {
		return at, nil
	}
	if parts := dateAndClock.FindStringSubmatch(strings.Join(strings.Fields(written), " ")); parts != nil {
		date, layouts := strings.ReplaceAll(parts[1], ",", ""), dateLayouts
		if numbers := yearLast.FindStringSubmatch(date); numbers != nil {
			first, _ := strconv.Atoi(numbers[1])
			second, _ := strconv.Atoi(numbers[2])
			if first <= 12 && second <= 12 && first != second {
				return time.Time{}, flawError{i18n.T("%s: не отличить день от месяца; запишите даты как 2026-01-31",
					"%s: the day and the month cannot be told apart; write dates as 2026-01-31").With(name)}
			}
			date, layouts = strings.ReplaceAll(date, "-", "/"), []string{"2/1/2006", "1/2/2006", "2/1/06", "1/2/06"}
		}
		for _, layout := range layouts {
			if day, err := time.Parse(layout, date); err == nil && day.Year() > 1 {
				if at, ok := atClock(day, parts[2]); ok {
					return at, nil
				}
			}
		}
	}
	return time.Time{}, flawError{i18n.T("%s: значение — не время; запишите его как 2026-01-31T09:30:00Z или в миллисекундах с 1970 года",
		"%s: the value is not a time; write it as 2026-01-31T09:30:00Z, or in milliseconds since 1970").With(name)}
}

// timeFromNumber tells the unit by the size: no post is from January 1970, or from the year 5000.
func timeFromNumber(written string) (time.Time, bool) {
	number, err := strconv.ParseFloat(strings.Replace(written, ",", ".", 1), 64)
	if whole, ok := wholeNumber(written); ok {
		number, err = float64(whole), nil
	}
	switch {
	case err != nil, number >= 1990_01_01 && number <= 2100_01_01: // a date, without separators
	case number >= firstDayNumber && number < lastDayNumber:
		return spreadsheetEpoch.Add(time.Duration(number * float64(24*time.Hour))).Round(time.Second), true
	case number > 0 && number < 1e11:
		return time.UnixMilli(int64(number * 1000)).UTC(), true
	case number > 0 && number < 1e14:
		return time.UnixMilli(int64(number)).UTC(), true
	}
	return time.Time{}, false
}

func atClock(day time.Time, written string) (time.Time, bool) {
	if written == "" {
		return day, true
	}
	written = zoneNames.Replace(strings.ToUpper(written))
	for _, layout := range clockLayouts {
		for _, zone := range zoneLayouts {
			if clock, err := time.Parse(layout+zone, written); err == nil {
				at := day.Add(clock.Sub(time.Date(0, time.January, 1, 0, 0, 0, 0, time.UTC)))
				return at, at.Year() <= 9999
			}
		}
	}
	return time.Time{}, false
}
