package vet

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// unambiguous refuses a grade that could show a reader other claims than those
// that are compared. encoding/json takes the last of two keys, in any letter case.
func unambiguous(grade []byte) error {
	doc, err := canon.Parse(grade)
	if err != nil {
		return err
	}
	if err := doc.Refuse(canon.DuplicateKey); err != nil {
		return err
	}
	var root map[string]any
	if err := json.Unmarshal(grade, &root); err != nil {
		return err
	}
	delete(root, "per_file") // its keys are paths
	return lowerCaseKeys(root)
}

func lowerCaseKeys(value any) error {
	items, _ := value.([]any)
	object, _ := value.(map[string]any)
	for key, item := range object {
		if key != strings.ToLower(strings.ToUpper(key)) {
			return fmt.Errorf("its key %.40q is not in lower case", key)
		}
		items = append(items, item)
	}
	for _, item := range items {
		if err := lowerCaseKeys(item); err != nil {
			return err
		}
	}
	return nil
}
