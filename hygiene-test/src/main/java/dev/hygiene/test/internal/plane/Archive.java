package dev.hygiene.test.internal.plane;

import dev.hygiene.core.internal.tree.Table;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveInputStream;

/** An envtest release archive of the Kubernetes project. */
record Archive(URI url, String sha512) {
  private static final Pattern BINARY_ENTRY =
      Pattern.compile("(?:\\./)?controller-tools/envtest/(\\w[\\w-]*)");
  private static final int TIMEOUT_MILLIS = 60_000;
  private static final int MAX_REDIRECTS = 10;
  private static final int MEGABYTE = 1 << 20;
  private static final int PROGRESS_STEP_BYTES = 5 * MEGABYTE;

  /**
   * The archives for a platform by their Kubernetes version, given the values of the system
   * properties os.name and os.arch.
   */
  static Map<String, Archive> byVersion(String os, String arch) {
    String platform =
        (os.startsWith("Mac") ? "darwin" : os.toLowerCase(Locale.ROOT))
            + "-"
            + Map.of("x86_64", "amd64", "aarch64", "arm64").getOrDefault(arch, arch);
    Map<String, Archive> archives = new LinkedHashMap<>();
    Table.rows(Archive.class, "envtest-archives.tsv", Table.CURRENT).stream()
        .filter(row -> row.get(1).equals(platform))
        .forEach(row -> archives.put(row.get(0), new Archive(URI.create(row.get(2)), row.get(3))));
    if (archives.isEmpty()) {
      throw new IllegalStateException(
          "No control plane is known for "
              + platform
              + ". Use Linux (also under WSL) or macOS, on amd64 or arm64.");
    }
    return archives;
  }

  String name() {
    return url.getPath().replaceAll(".*/|\\.tar\\.gz$", "");
  }

  /** Downloads the archive and, if its checksum is right, puts its programs into the folder. */
  void unpackInto(Path folder, Proxies proxies, Consumer<String> progress) throws IOException {
    Path file = Files.createDirectories(folder).resolve("download.tar.gz");
    try {
      String actual = download(file, proxies, progress);
      if (!actual.equals(sha512)) {
        throw new IllegalStateException(
            "The checksum of %s is wrong, so nothing was installed. Expected SHA-512 %s but got %s."
                .formatted(url, sha512, actual));
      }
      extract(file, folder);
    } finally {
      Files.deleteIfExists(file);
    }
  }

  private String download(Path file, Proxies proxies, Consumer<String> progress)
      throws IOException {
    progress.accept("Downloading " + url + ", once");
    HttpURLConnection connection = connect(proxies);
    MessageDigest digest = newDigest();
    try (InputStream in = new DigestInputStream(connection.getInputStream(), digest);
        OutputStream out = Files.newOutputStream(file)) {
      long total = connection.getContentLengthLong();
      long done = 0;
      for (byte[] chunk = in.readNBytes(PROGRESS_STEP_BYTES);
          chunk.length > 0;
          chunk = in.readNBytes(PROGRESS_STEP_BYTES)) {
        out.write(chunk);
        done += chunk.length;
        progress.accept(
            "Downloaded " + (total > 0 ? 100 * done / total + "%" : done / MEGABYTE + " MiB"));
      }
    }
    return HexFormat.of().formatHex(digest.digest());
  }

  // Redirects are followed here, because the next host may have another proxy or none.
  private HttpURLConnection connect(Proxies proxies) throws IOException {
    URI address = url;
    for (int i = 0; i < MAX_REDIRECTS; i++) {
      HttpURLConnection connection = proxies.open(address);
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      connection.setInstanceFollowRedirects(false);
      int code = connection.getResponseCode();
      if (code == HttpURLConnection.HTTP_PROXY_AUTH) {
        throw new IOException(
            "the proxy wants a login. Put it into HTTPS_PROXY, and let Java send it with"
                + " -Djdk.http.auth.tunneling.disabledSchemes=");
      }
      String next = connection.getHeaderField("Location");
      if (code / 100 != 3 || next == null) {
        return connection;
      }
      connection.disconnect();
      address = address.resolve(next);
    }
    throw new IOException(url + " redirects too often");
  }

  private static void extract(Path file, Path folder) throws IOException {
    try (var tar = new TarArchiveInputStream(new GZIPInputStream(Files.newInputStream(file)))) {
      for (TarArchiveEntry entry = tar.getNextEntry(); entry != null; entry = tar.getNextEntry()) {
        Matcher program = BINARY_ENTRY.matcher(entry.getName());
        if (entry.isFile() && program.matches()) {
          Path target = folder.resolve(program.group(1));
          Files.copy(tar, target);
          target.toFile().setExecutable(true);
        }
      }
    }
  }

  private static MessageDigest newDigest() {
    try {
      return MessageDigest.getInstance("SHA-512");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
