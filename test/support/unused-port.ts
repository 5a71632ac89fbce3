const [FIRST, COUNT] = [20_000, 10_000];

/**
 * A loopback port that nothing listens on, for a test that needs it to stay so, or to come back to it. Port 0 will not do
 * there: once that is freed, the system may hand it to any other process. It hands out none below 32,768, and each of our
 * own processes starts to look at another place.
 */
export function unusedPort() {
  for (let tried = 0; tried < COUNT; tried++) {
    const port = FIRST + ((process.pid * 37 + tried) % COUNT);
    try {
      Bun.listen({ hostname: "127.0.0.1", port, exclusive: true, socket: { data() {} } }).stop(true);
      return port;
    } catch (error) {
      // Windows refuses the ports that it has reserved.
      if (error.code !== "EADDRINUSE" && error.code !== "EACCES") throw error;
    }
  }
  throw new Error(`Every port from ${FIRST} to ${FIRST + COUNT - 1} is in use.`);
}
