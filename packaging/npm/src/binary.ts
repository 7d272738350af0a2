/** Finds the binary in the one optional dependency that fits this machine. */
export function binaryPath(): string {
  const name = `@citecheck/${process.platform}-${process.arch}`;
  const executable = process.platform === "win32" ? "citecheck.exe" : "citecheck";
  try {
    return require.resolve(`${name}/bin/${executable}`);
  } catch (cause) {
    throw new Error(
      `${name}, which holds citecheck's binary, is not installed. ` +
        "Install citecheck again on this machine, with its optional dependencies. " +
        "There are binaries for Linux, macOS and Windows, on x64 and arm64.",
      { cause },
    );
  }
}
