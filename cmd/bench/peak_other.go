//go:build !unix

package main

import "os"

const canMeasurePeak = false

func peakBytes(*os.ProcessState) float64 { return 0 }
