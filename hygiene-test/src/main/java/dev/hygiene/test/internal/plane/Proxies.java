package dev.hygiene.test.internal.plane;

import dev.hygiene.core.internal.tree.Glob;
import java.io.IOException;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.PasswordAuthentication;
import java.net.Proxy;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The user's proxy settings. Downloads follow them, and loopback never does. Java by itself knows
 * only its system properties, and other programs only the environment, so this translates both
 * ways. Where both name a proxy, the system properties win.
 */
public final class Proxies {
  static final List<String> LOOPBACK = List.of("127.0.0.1", "localhost");

  private static final List<String> NO_PROXY = List.of("no_proxy", "NO_PROXY");
  private static final Map<String, Integer> DEFAULT_PORTS = Map.of("http", 80, "https", 443);

  private final Map<String, String> environment;

  Proxies(Map<String, String> environment, Properties system) {
    this.environment = new HashMap<>(environment);
    DEFAULT_PORTS.forEach(
        (scheme, port) -> {
          String host = system.getProperty(scheme + ".proxyHost", "");
          if (!host.isBlank()) {
            String address = host + ":" + system.getProperty(scheme + ".proxyPort", "" + port);
            set(scheme + "_proxy", "http://" + address);
            String direct = system.getProperty("http.nonProxyHosts", "");
            set("no_proxy", direct.replace('|', ',').replace("*.", "."));
          }
        });
    bypassLoopback(this.environment);
  }

  /**
   * Adds loopback to the exceptions in a process's environment. Go's clients make that exception by
   * themselves, but fabric8, curl and Python's would send even 127.0.0.1 to the proxy.
   */
  public static void bypassLoopback(Map<String, String> environment) {
    List<String> present =
        NO_PROXY.stream().flatMap(name -> entries(environment.getOrDefault(name, ""))).toList();
    if (present.contains("*")) {
      // Some clients understand * only if it stands alone, and fabric8 not at all.
      environment.keySet().removeIf(name -> name.matches("(?i)(https?|all)_proxy"));
    }
    String hosts =
        Stream.concat(LOOPBACK.stream(), present.stream())
            .distinct()
            .collect(Collectors.joining(","));
    NO_PROXY.forEach(name -> environment.put(name, hosts));
  }

  /** The environment for a program that downloads. */
  Map<String, String> environment() {
    return environment;
  }

  /** A connection that is not yet made, through the proxy for that address. */
  HttpURLConnection open(URI url) throws IOException {
    if (isExempt(url.getHost())) {
      return (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
    }
    Optional<String> variable =
        Stream.of(url.getScheme() + "_proxy", "all_proxy")
            .flatMap(name -> Stream.of(name, name.toUpperCase(Locale.ROOT)))
            .filter(name -> !environment.getOrDefault(name, "").isBlank())
            .findFirst();
    if (variable.isEmpty()) {
      // The JVM may still know a SOCKS proxy, or the operating system's.
      return (HttpURLConnection) url.toURL().openConnection();
    }
    URI address = addressIn(variable.get());
    boolean socks = address.getScheme().startsWith("socks");
    int port = address.getPort() >= 0 ? address.getPort() : socks ? 1080 : 80;
    Proxy proxy =
        new Proxy(
            socks ? Proxy.Type.SOCKS : Proxy.Type.HTTP,
            new InetSocketAddress(address.getHost(), port));
    HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection(proxy);
    if (address.getUserInfo() != null) {
      connection.setAuthenticator(login(address.getUserInfo()));
    }
    return connection;
  }

  private boolean isExempt(String host) {
    String name = "." + host.toLowerCase(Locale.ROOT);
    return entries(environment.getOrDefault("no_proxy", ""))
        .map(entry -> entry.toLowerCase(Locale.ROOT).replaceAll("^\\*?\\.|:\\d+$", ""))
        .anyMatch(domain -> new Glob("*." + domain).matches(name));
  }

  // The error does not quote the address, which may hold a password.
  private URI addressIn(String variable) {
    String text = environment.getOrDefault(variable, "").strip();
    String problem = variable + " is not a proxy's address. Set it to http://HOST:PORT.";
    try {
      URI address = new URI(text.contains("://") ? text : "http://" + text);
      if (address.getHost() == null || !address.getScheme().matches("http|socks.*")) {
        throw new IllegalStateException(problem);
      }
      return address;
    } catch (URISyntaxException e) {
      throw new IllegalStateException(problem);
    }
  }

  private static Authenticator login(String userInfo) {
    String[] parts = userInfo.split(":", 2);
    char[] password = parts.length > 1 ? parts[1].toCharArray() : new char[0];
    return new Authenticator() {
      @Override
      protected @Nullable PasswordAuthentication getPasswordAuthentication() {
        return getRequestorType() == RequestorType.PROXY
            ? new PasswordAuthentication(parts[0], password)
            : null;
      }
    };
  }

  private void set(String variable, String value) {
    environment.put(variable, value);
    environment.put(variable.toUpperCase(Locale.ROOT), value);
  }

  private static Stream<String> entries(String list) {
    return Arrays.stream(list.split("[,\\s]+", -1)).filter(entry -> !entry.isEmpty());
  }
}
