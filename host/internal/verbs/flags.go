package verbs

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/spf13/pflag"
)

// textFlag declares a string flag that refuses to be empty or given twice. An
// unset shell variable must not quietly turn a check off, nor a second value
// replace the first.
func textFlag(flags *pflag.FlagSet, name, usage string) *string {
	value := new(string)
	flags.Func(name, usage, func(given string) error {
		switch {
		case given == "":
			return errors.New("it is empty")
		case *value != "" && *value != given:
			return errors.New("it was already given")
		}
		*value = given
		return nil
	})
	return value
}

// countFlag declares a decimal flag, whose value is -1 unless it is given.
func countFlag(flags *pflag.FlagSet, name string, least int64, usage string) *int64 {
	value := new(int64(-1))
	flags.Func(name, usage, func(given string) (err error) {
		if *value, err = strconv.ParseInt(given, 10, 64); err != nil || *value < least {
			return fmt.Errorf("it must be a whole number, %d or more", least)
		}
		return nil
	})
	return value
}

func strictFlag(flags *pflag.FlagSet) *bool {
	return flags.Bool("strict", false, "count prechain rows, declared breaks, inexact numbers and a torn tail as breaks")
}
