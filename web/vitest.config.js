// The first test of a file pays for its imports, and a busy machine is no reason to fail.
export default { test: { include: ["src/**/*.test.ts"], testTimeout: 60_000 } };
