package dev.hygiene.check.diagnose;

import dev.hygiene.core.internal.tree.Text;
import io.fabric8.kubernetes.api.model.AuthInfo;
import io.fabric8.kubernetes.api.model.NamedAuthInfo;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.internal.KubeConfigUtils;
import io.fabric8.kubernetes.client.utils.Utils;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the kubeconfig as kubectl does. fabric8's own lookup could end at another cluster: it obeys
 * variables such as {@code KUBERNETES_MASTER}, and takes the current context for an unknown one.
 */
final class Kubeconfig {
  private static final Pattern LOOPBACK =
      Pattern.compile("https?://(localhost|127(\\.\\d+){3}|\\[::1])[:/].*");

  private Kubeconfig() {}

  static Config load(@Nullable File given, @Nullable String context) throws IOException {
    List<File> places =
        given == null
            ? Config.getKubeconfigFilenames().stream().map(File::new).toList()
            : List.of(given);
    var files =
        places.stream()
            .filter(file -> file.isFile() && file.length() > 0)
            .map(Kubeconfig::parse)
            .toArray(io.fabric8.kubernetes.api.model.Config[]::new);
    if (files.length == 0) {
      throw new IllegalArgumentException(
          "There is no kubeconfig at " + Text.list(places, " or ") + ". Give --kubeconfig.");
    }
    String name =
        Stream.concat(Stream.of(context), Stream.of(files).map(file -> file.getCurrentContext()))
            .filter(Utils::isNotNullOrEmpty)
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "The kubeconfig has no current context. Give --context."));
    if (Stream.of(files)
        .flatMap(file -> Stream.ofNullable(file.getContexts()).flatMap(List::stream))
        .noneMatch(known -> name.equals(known.getName()))) {
      throw new IllegalArgumentException("The kubeconfig has no context " + Text.value(name) + ".");
    }
    Config config = Config.empty();
    KubeConfigUtils.merge(config, name, files);
    if (config.getFileWithCluster() == null) {
      throw new IllegalArgumentException(
          "The kubeconfig lacks the cluster of the context " + Text.value(name) + ".");
    }
    if (Utils.isNullOrEmpty(config.getNamespace())) {
      config.setNamespace("default");
    }
    String userName = config.getCurrentContext().getContext().getUser();
    Optional<AuthInfo> user =
        Stream.of(files)
            .flatMap(file -> Stream.ofNullable(file.getUsers()).flatMap(List::stream))
            .filter(each -> Objects.equals(each.getName(), userName))
            .findFirst()
            .map(NamedAuthInfo::getUser);
    if (user.isPresent()) {
      addWhatFabric8Omits(config, user.get());
    }
    addProxy(config);
    return config;
  }

  private static io.fabric8.kubernetes.api.model.Config parse(File file) {
    try {
      return KubeConfigUtils.parseConfig(file.getAbsoluteFile());
    } catch (RuntimeException e) {
      // The parser's message quotes the file, which holds credentials.
      throw new IllegalArgumentException(
          file + " cannot be read as a kubeconfig. kubectl config view says why.", e);
    }
  }

  private static void addWhatFabric8Omits(Config config, AuthInfo user) throws IOException {
    if (user.getTokenFile() != null) {
      var file = config.getFileWithAuthInfo().toPath().resolveSibling(user.getTokenFile());
      if (!Files.isReadable(file)) {
        throw new IOException("The kubeconfig's tokenFile " + file + " cannot be read.");
      }
      config.setOauthToken(Files.readString(file).strip());
    }
    config.setImpersonateUsername(user.getAs());
    config.setImpersonateGroups(user.getAsGroups().toArray(String[]::new));
  }

  /** The cluster's {@code proxy-url} comes first. No variable applies to a loopback address. */
  private static void addProxy(Config config) {
    if (config.getHttpProxy() != null) {
      config.setHttpsProxy(config.getHttpProxy());
    } else if (config.getHttpsProxy() == null
        && !LOOPBACK.matcher(config.getMasterUrl()).matches()) {
      variable("HTTPS_PROXY").ifPresent(config::setHttpsProxy);
      variable("NO_PROXY").ifPresent(hosts -> config.setNoProxy(hosts.split(" *, *", -1)));
    }
  }

  private static Optional<String> variable(String name) {
    return Stream.of(name, name.toLowerCase(Locale.ROOT))
        .map(System::getenv)
        .filter(Utils::isNotNullOrEmpty)
        .findFirst();
  }
}
