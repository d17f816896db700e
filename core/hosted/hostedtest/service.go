package hostedtest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	namespaceForm = regexp.MustCompile(`^[a-z0-9-]{1,64}$`)
	chainForm     = regexp.MustCompile(`^[0-9a-fA-F]{8,64}$`)
	hashForm      = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

func refuse(status int, reason string) (int, object) {
	return status, object{"error": strings.ReplaceAll(reason, "_", " "), "reason": reason}
}

func (w *Witness) answer(r *http.Request, body []byte) (int, object) {
	route, key := r.Method+" "+r.URL.Path, bearer(r)
	switch route {
	case "GET /api/latest":
		pins := w.pins[r.URL.Query().Get("ns")]
		if len(pins) == 0 {
			return refuse(http.StatusNotFound, "no_pin")
		}
		return http.StatusOK, object{"ok": true, "pin": pins[len(pins)-1], "history": w.URL + "/history"}
	case "GET /api/verify":
		return w.witnessed(r.URL.Query())
	}
	if key != Key && (key != "" || route != "POST /api/stamp") {
		return refuse(http.StatusUnauthorized, "unknown_key")
	}
	switch route {
	case "POST /api/pin", "POST /api/renew":
		return w.pin(body, route == "POST /api/renew")
	case "POST /api/stamp":
		return w.stamp(body, key != "")
	case "GET /api/balance":
		free := object{"plan": "free", "month": time.Now().UTC().Format("2006-01"), "used": w.settings.Used, "cap": nil}
		if w.settings.Cap > 0 {
			free["cap"] = w.settings.Cap
		}
		return http.StatusOK, object{"credit_balance": w.settings.Credits, "free_tier": free}
	}
	return refuse(http.StatusNotFound, "no_such_route")
}

type head struct {
	Namespace, Chain, Pair string
	Rows                   int64
	Format                 string `json:"record_format"`
}

func (h head) valid() bool {
	return namespaceForm.MatchString(h.Namespace) && h.Rows >= 1 && h.Rows <= 1e12 && chainForm.MatchString(h.Chain)
}

func (w *Witness) pin(body []byte, renew bool) (int, object) {
	var h head
	s := &w.settings
	if json.Unmarshal(body, &h) != nil || !h.valid() || s.Extras == "refuse" && h.Format+h.Pair != "" {
		return refuse(http.StatusBadRequest, "bad_body")
	}
	if !strings.HasPrefix(h.Namespace, s.Prefix) {
		return http.StatusForbidden, object{"error": fmt.Sprintf("this key pins only namespaces starting with %q", s.Prefix)}
	}
	h.Chain = strings.ToLower(h.Chain)
	pins, status := w.pins[h.Namespace], http.StatusCreated
	if len(pins) > 0 {
		switch last := pins[len(pins)-1]; {
		case h.Rows < last["rows"].(int64):
			return http.StatusConflict, object{"error": "fewer rows than were pinned", "latest_rows": last["rows"]}
		case h.Rows > last["rows"].(int64):
		case h.Chain != last["chain"]:
			return http.StatusConflict, object{"error": "another chain was pinned at that row", "accepted_head": last}
		case !renew:
			return http.StatusOK, object{"ok": true, "pin": last}
		default:
			status = http.StatusOK
		}
	} else if renew {
		return refuse(http.StatusNotFound, "no_head_to_renew")
	}
	switch {
	case s.Used < s.Cap:
		s.Used++
	case s.Credits >= 1:
		s.Credits--
	case s.Cap > 0:
		return refuse(http.StatusTooManyRequests, "over_cap")
	default:
		return refuse(http.StatusPaymentRequired, "credit_exhausted")
	}
	now := time.Now().UTC()
	record := object{
		"namespace": h.Namespace, "rows": h.Rows, "chain": h.Chain, "seq": len(pins) + 1,
		"pinned_at": now.Format(time.RFC3339), "next_pin_due_by": now.AddDate(0, 0, 1).Format(time.RFC3339),
	}
	for name, value := range map[string]string{"record_format": h.Format, "pair": h.Pair} {
		if value != "" && s.Extras != "drop" {
			record[name] = value
		}
	}
	w.pins[h.Namespace] = append(pins, record)
	return status, object{"ok": true, "pin": record, "public_record": w.URL + "/record/" + h.Namespace}
}

func (w *Witness) witnessed(query url.Values) (int, object) {
	h := head{Namespace: query.Get("ns"), Chain: strings.ToLower(query.Get("chain"))}
	if h.Rows, _ = strconv.ParseInt(query.Get("rows"), 10, 64); !h.valid() {
		return refuse(http.StatusBadRequest, "bad_query")
	}
	for _, p := range w.pins[h.Namespace] {
		if p["rows"] == h.Rows && p["chain"] == h.Chain {
			return http.StatusOK, object{"witnessed": true}
		} else if p["rows"] == h.Rows {
			return http.StatusOK, object{"witnessed": false, "reason": "another_chain"}
		}
	}
	return http.StatusOK, object{"witnessed": nil, "reason": "no_pin_at_that_row"}
}

func (w *Witness) stamp(body []byte, keyed bool) (int, object) {
	var stamp object
	err := json.Unmarshal(body, &stamp)
	hash, _ := stamp["sha256"].(string)
	if _, sized := stamp["size"].(float64); err != nil || len(stamp) != 2 || !sized || !hashForm.MatchString(hash) {
		return refuse(http.StatusBadRequest, "bad_body")
	}
	link := w.URL + "/stamp/" + hash
	switch s, known := &w.settings, w.stamps[hash]; {
	case known != nil && known["size"] != stamp["size"]:
		return refuse(http.StatusConflict, "record_mismatch")
	case known != nil:
		return http.StatusOK, object{"existing": true, "stamp": known, "permalink": link}
	case s.FreeStamps > 0:
		s.FreeStamps--
	case !keyed:
		return refuse(http.StatusUnauthorized, "key_required")
	case s.Credits < 0.25:
		return refuse(http.StatusPaymentRequired, "insufficient_credit")
	default:
		s.Credits -= 0.25
	}
	stamp["stamped_at"], w.stamps[hash] = time.Now().UTC().Format(time.RFC3339), stamp
	return http.StatusCreated, object{"stamp": stamp, "permalink": link}
}
