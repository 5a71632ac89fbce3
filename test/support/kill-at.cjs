// A preload that kills its process just before its KILL_AT-th change to the file system. A write is cut off halfway.
const fs = require("node:fs");

let left = Number(process.env.KILL_AT);
for (const name of ["writeFileSync", "renameSync", "rmSync", "rmdirSync", "ftruncateSync", "chmodSync"]) {
  const real = fs[name];
  fs[name] = (target, ...rest) => {
    const isIdle = name === "rmSync" && !fs.existsSync(target);
    // A kill within the few microseconds of taking or freeing a lock costs only a wait, which a test need not sit out.
    if (!isIdle && !/\.lock(-holder)?$/.test(String(target)) && --left === 0) {
      if (name === "writeFileSync") real(target, rest[0].slice(0, Math.floor(rest[0].length * 0.75)));
      process.kill(process.pid, "SIGKILL");
    }
    return real(target, ...rest);
  };
}
