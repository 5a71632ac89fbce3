// Plays steps with the official Go SDK's client and prints what it got. ../sdks.clients.ts describes the arguments.
package main

import (
	"context"
	"encoding/json"
	"log"
	"os"
	"os/exec"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func main() {
	var steps []mcp.CallToolParams
	check(json.Unmarshal([]byte(os.Args[1]), &steps))
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: os.Args[2]}
	if len(os.Args) > 3 {
		transport = &mcp.CommandTransport{Command: exec.Command(os.Args[2], os.Args[3:]...)}
	}

	ctx := context.Background()
	session, err := mcp.NewClient(&mcp.Implementation{Name: "go", Version: "1"}, nil).Connect(ctx, transport, nil)
	check(err)
	defer session.Close()

	results := []any{}
	for _, step := range steps {
		if step.Name == "" {
			results = append(results, list(ctx, session))
			continue
		}
		result, err := session.CallTool(ctx, &step)
		check(err)
		results = append(results, result)
	}
	output := map[string]any{"protocol": session.InitializeResult().ProtocolVersion, "results": results}
	check(json.NewEncoder(os.Stdout).Encode(output))
}

func list(ctx context.Context, session *mcp.ClientSession) []*mcp.Tool {
	var tools []*mcp.Tool
	for tool, err := range session.Tools(ctx, nil) {
		check(err)
		tools = append(tools, tool)
	}
	return tools
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
