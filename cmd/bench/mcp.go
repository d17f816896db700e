package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"time"
)

// An mcpClient drives a stdio server with no library, so that it adds little itself.
type mcpClient struct {
	cmd *exec.Cmd
	in  io.WriteCloser
	out *bufio.Reader
	id  int
}

// session runs work on a new session of a server.
func (b *bench) session(server command, work func(*mcpClient) (float64, error)) sampler {
	return func() (float64, error) {
		c := &mcpClient{cmd: exec.CommandContext(b.ctx, server.args[0], server.args[1:]...)}
		c.cmd.Env, c.cmd.Stderr = append(os.Environ(), "ARCAEON_HOME="+server.home), os.Stderr
		in, err1 := c.cmd.StdinPipe()
		out, err2 := c.cmd.StdoutPipe()
		if err := errors.Join(err1, err2, c.cmd.Start()); err != nil {
			return 0, err
		}
		c.in, c.out = in, bufio.NewReader(out)
		c.send("initialize", `{"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}`)
		figure, err := 0.0, c.receive()
		if err == nil {
			fmt.Fprintln(in, `{"jsonrpc": "2.0", "method": "notifications/initialized"}`)
			figure, err = work(c)
		}
		return figure, errors.Join(err, in.Close(), c.cmd.Wait())
	}
}

func (c *mcpClient) send(method, params string) {
	c.id++
	fmt.Fprintf(c.in, `{"jsonrpc": "2.0", "id": %d, "method": %q, "params": %s}`+"\n", c.id, method, params)
}

func (c *mcpClient) receive() error {
	line, err := c.out.ReadBytes('\n')
	if err == nil && (!bytes.Contains(line, []byte(`"result"`)) || bytes.Contains(line, []byte(`"isError":true`))) {
		return fmt.Errorf("the call failed: %s", line)
	}
	return err
}

// medianOf returns the median seconds of many runs of step.
func medianOf(step func() error) (float64, error) {
	times := make([]float64, 500)
	for i := range times {
		start := time.Now()
		if err := step(); err != nil {
			return 0, err
		}
		times[i] = time.Since(start).Seconds()
	}
	return median(times), nil
}

// latency is the median time of a tool call.
func latency(params string) func(*mcpClient) (float64, error) {
	return func(c *mcpClient) (float64, error) {
		return medianOf(func() error { c.send("tools/call", params); return c.receive() })
	}
}

// syncedWrites is the median time of appending and syncing a row so many times.
func (b *bench) syncedWrites(count int) sampler {
	return func() (float64, error) {
		file, err := os.Create(b.temp("synced"))
		if err != nil {
			return 0, err
		}
		defer discard(file)
		one, err := medianOf(func() error {
			_, err := file.Write(make([]byte, 500))
			return errors.Join(err, file.Sync())
		})
		return float64(count) * one, err
	}
}
