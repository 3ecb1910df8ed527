package httpapi

const numberingKey = "numbering"

// Numbering returns a group whose errors also carry error_code and message, which clients of
// Confluent's API read. Numbers maps a fault's code to one whose first three digits are
// its status; any other error's number is its status.
func (g *Group) Numbering(numbers map[string]int) *Group {
	sub := *g
	sub.numbers = numbers
	return &sub
}

func (p *Problem) numbered(numbers map[string]int) *Problem {
	if numbers == nil {
		return p
	}
	p.Number, p.Message = p.status, p.Detail
	if number, ok := numbers[p.Code]; ok {
		p.Number, p.status = number, number/100
	}
	return p
}
