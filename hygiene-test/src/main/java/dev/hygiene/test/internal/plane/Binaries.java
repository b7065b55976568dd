package dev.hygiene.test.internal.plane;

import dev.hygiene.test.internal.Wait;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.commons.io.file.PathUtils;

/** Finds the folder that holds etcd and kube-apiserver, installing them once if need be. */
public final class Binaries {
  private static final String ASSETS_VARIABLE = "KUBEBUILDER_ASSETS";
  private static final String VERSION_VARIABLE = "HYGIENE_KUBERNETES_VERSION";
  private static final String DEFAULT_VERSION = "1.34.3";

  /** Stands in for the default version, of which there is no archive. */
  private static final String DEFAULT_ARCHIVE = "1.34.1";

  /** What micromamba says if the channel lacks a package for this version and platform. */
  private static final Pattern NO_PACKAGE =
      Pattern.compile("Could not solve|does not exist|nothing provides");

  private static final String COMPLETION_MARKER = ".complete";
  private static final Duration INSTALL_LIMIT = Duration.ofMinutes(20);

  // A file lock excludes other processes, but throws if this JVM already holds it, so threads take
  // this lock first.
  private static final ReentrantLock INSTALLING = new ReentrantLock();

  private final Map<String, String> environment;
  private final Proxies proxies;
  private final Supplier<Map<String, Archive>> archives;
  private final Consumer<String> progress;

  Binaries(
      Map<String, String> environment,
      Properties system,
      Supplier<Map<String, Archive>> archives,
      Consumer<String> progress) {
    this.environment = environment;
    this.proxies = new Proxies(environment, system);
    this.archives = archives;
    this.progress = progress;
  }

  /** The folder for this process's environment. Progress goes to standard error. */
  public static Path locate() {
    return new Binaries(
            System.getenv(),
            System.getProperties(),
            () -> Archive.byVersion(System.getProperty("os.name"), System.getProperty("os.arch")),
            line -> System.err.println("[hygiene] " + line))
        .folder();
  }

  Path folder() {
    Optional<Path> assets = variable(ASSETS_VARIABLE).map(Path::of).map(Path::toAbsolutePath);
    if (assets.isPresent()) {
      requirePrograms(
          assets.get(), "Point " + ASSETS_VARIABLE + " at a folder that has it, or unset it.");
      return assets.get();
    }
    String version = variable(VERSION_VARIABLE).orElse(DEFAULT_VERSION);
    if (!version.matches("\\d+\\.\\d+\\.\\d+")) {
      throw new IllegalStateException(
          VERSION_VARIABLE
              + " is \""
              + version
              + "\". Set it to a version such as "
              + DEFAULT_VERSION
              + ".");
    }
    Path prefix = cache().resolve("kubernetes-" + version);
    if (Files.exists(prefix.resolve(COMPLETION_MARKER))) {
      return prefix.resolve("bin");
    }
    Optional<Path> micromamba = onPath("micromamba");
    if (micromamba.isEmpty()) {
      return fromArchive(version, "needs micromamba on the PATH");
    }
    // Once the archive has had to stand in, micromamba is not asked again at each start.
    Path unpackaged = cache().resolve(prefix.getFileName() + ".unpackaged");
    String noPackage = "is not on conda-forge for this platform";
    if (Files.exists(unpackaged)) {
      return fromArchive(version, noPackage);
    }
    try {
      return installOnce(prefix, () -> fromCondaForge(micromamba.get(), version, prefix));
    } catch (IllegalStateException e) {
      if (!NO_PACKAGE.matcher(e.toString()).find()) {
        throw e;
      }
    }
    progress.accept("Kubernetes " + version + " " + noPackage);
    Path bin = fromArchive(version, noPackage);
    try {
      Files.writeString(unpackaged, "");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bin;
  }

  private Path fromArchive(String version, String whyNotCondaForge) {
    Map<String, Archive> known = archives.get();
    Archive release = known.get(version.equals(DEFAULT_VERSION) ? DEFAULT_ARCHIVE : version);
    if (release == null) {
      throw new IllegalStateException(
          "%s=%s %s. Choose one of the archives %s, or point %s at that version's programs."
              .formatted(
                  VERSION_VARIABLE, version, whyNotCondaForge, known.keySet(), ASSETS_VARIABLE));
    }
    Path target = cache().resolve(release.name());
    return installOnce(target, () -> release.unpackInto(target.resolve("bin"), proxies, progress));
  }

  private interface Installation {
    void run() throws IOException;
  }

  // The marker file is written last, so an interrupted installation is never mistaken for a
  // complete one.
  private Path installOnce(Path target, Installation installation) {
    Path bin = target.resolve("bin");
    if (Files.exists(target.resolve(COMPLETION_MARKER))) {
      return bin;
    }
    INSTALLING.lock();
    try (FileChannel lock = openLock()) {
      if (lock.tryLock() == null) {
        progress.accept("Waiting for another process that is installing into " + cache());
        lock.lock();
      }
      if (!Files.exists(target.resolve(COMPLETION_MARKER))) {
        if (Files.exists(target)) {
          PathUtils.deleteDirectory(target);
        }
        installation.run();
        requirePrograms(bin, "Point " + ASSETS_VARIABLE + " at a folder that has it.");
        Files.createFile(target.resolve(COMPLETION_MARKER));
        progress.accept("Installed into " + target);
      }
      return bin;
    } catch (IOException e) {
      throw new UncheckedIOException(
          "Cannot install etcd and kube-apiserver into %s: %s. If you have them, point %s at their folder."
              .formatted(target, e, ASSETS_VARIABLE),
          e);
    } finally {
      INSTALLING.unlock();
    }
  }

  private FileChannel openLock() throws IOException {
    Path file = Files.createDirectories(cache()).resolve("install.lock");
    return FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  private void fromCondaForge(Path micromamba, String version, Path prefix) {
    progress.accept("Installing Kubernetes " + version + " and etcd from conda-forge, once");
    List<String> arguments =
        List.of(
            "create",
            "--yes",
            "--prefix=" + prefix,
            "--override-channels",
            "--channel=conda-forge",
            "kubernetes-server=" + version,
            "kubernetes-client=" + version,
            "etcd");
    ChildProcess program =
        ChildProcess.start(micromamba, arguments, proxies.environment(), cache());
    try {
      Duration step = Duration.ofSeconds(5);
      Duration spent = Duration.ZERO;
      while (spent.compareTo(INSTALL_LIMIT) < 0 && !Wait.until(step, program::hasEnded)) {
        spent = spent.plus(step);
        progress.accept("Still installing after " + spent.toSeconds() + " s");
      }
      if (!program.succeeded()) {
        throw program.failure();
      }
    } finally {
      program.kill();
    }
  }

  private static void requirePrograms(Path folder, String advice) {
    for (String name : List.of("etcd", "kube-apiserver")) {
      if (!Files.isExecutable(folder.resolve(name))) {
        throw new IllegalStateException(folder + " has no executable " + name + ". " + advice);
      }
    }
  }

  private Path cache() {
    return variable("XDG_CACHE_HOME")
        .map(Path::of)
        .orElseGet(
            () -> Path.of(variable("HOME").orElse(System.getProperty("user.home")), ".cache"))
        .resolve("operator-hygiene")
        .toAbsolutePath();
  }

  private Optional<Path> onPath(String program) {
    return Arrays.stream(variable("PATH").orElse("").split(File.pathSeparator, -1))
        .filter(folder -> !folder.isEmpty())
        .map(folder -> Path.of(folder, program).toAbsolutePath())
        .filter(Files::isExecutable)
        .findFirst();
  }

  private Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }
}
