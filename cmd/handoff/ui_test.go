package main

import "testing"

func TestThePagesListenOnLoopbackOnly(t *testing.T) {
	t.Parallel()
	for listen, want := range map[string]bool{
		"127.0.0.1:0": true, "localhost:8090": true, "[::1]:8090": true,
		"": false, ":8090": false, "0.0.0.0:8090": false, "[::]:8090": false, "192.0.2.1:8090": false,
		"relay.example:8090": false, "127.0.0.1": false, "127.0.0.1:99999": false,
	} {
		if _, ok := loopbackAddress(listen); ok != want {
			t.Errorf("%q: accepted is %t, want %t", listen, ok, want)
		}
	}
}
