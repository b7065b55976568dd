package dev.hygiene.check;

import dev.hygiene.core.internal.tree.Json;
import dev.hygiene.core.internal.tree.Trees;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import java.util.Base64;
import java.util.Map;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/**
 * A client of the server that {@code KUBECONFIG} names, on the JDK alone. The tests start {@link
 * SiteOperator} about a hundred times, and fabric8 would take most of each start.
 */
final class Api {
  private final HttpClient http;
  private final String server;
  private final String token;

  Api() throws IOException, GeneralSecurityException {
    Object config = Json.readObject(Files.readString(Path.of(System.getenv("KUBECONFIG"))));
    Object cluster = Trees.get(Trees.list(Trees.get(config, "clusters")).get(0), "cluster");
    server = (String) Trees.get(cluster, "server");
    token = (String) Trees.get(Trees.list(Trees.get(config, "users")).get(0), "user", "token");
    byte[] pem =
        Base64.getDecoder().decode((String) Trees.get(cluster, "certificate-authority-data"));
    KeyStore trusted = KeyStore.getInstance("JKS");
    trusted.load(null, null);
    trusted.setCertificateEntry(
        "server",
        CertificateFactory.getInstance("X.509").generateCertificate(new ByteArrayInputStream(pem)));
    TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
    trust.init(trusted);
    SSLContext tls = SSLContext.getInstance("TLS");
    tls.init(null, trust.getTrustManagers(), null);
    http = HttpClient.newBuilder().sslContext(tls).version(HttpClient.Version.HTTP_1_1).build();
  }

  /** Null if there is no such object. */
  Map<String, Object> get(String path) {
    return send("GET", path, "application/json", "");
  }

  void apply(String path, Object object) {
    String query = "?fieldManager=site-operator&force=true";
    send("PATCH", path + query, "application/apply-patch+yaml", Json.write(object));
  }

  void merge(String path, Object patch) {
    String query = "?fieldManager=site-operator";
    send("PATCH", path + query, "application/merge-patch+json", Json.write(patch));
  }

  /** Deletes the object, unless it is gone or going. */
  void delete(String path) {
    Map<String, Object> live = get(path);
    if (live != null && Trees.get(live, "metadata", "deletionTimestamp") == null) {
      send("DELETE", path, "application/json", "{}");
    }
  }

  private Map<String, Object> send(String method, String path, String type, String body) {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(server + path))
            .headers("Authorization", "Bearer " + token, "Content-Type", type)
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build();
    HttpResponse<String> reply =
        http.sendAsync(request, HttpResponse.BodyHandlers.ofString()).join();
    if (reply.statusCode() / 100 != 2 && reply.statusCode() != 404) {
      throw new IllegalStateException(method + " " + path + " got " + reply.statusCode());
    }
    return reply.statusCode() == 404 ? null : Trees.map(Json.readObject(reply.body().strip()));
  }
}
