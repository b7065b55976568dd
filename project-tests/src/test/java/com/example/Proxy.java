package com.example;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.hygiene.fabric8.dto.CodeDefault;
import dev.hygiene.fabric8.dto.DefaultOmittingSerializer;
import dev.hygiene.fabric8.dto.Defaults;

@JsonIgnoreProperties(ignoreUnknown = true)
record Proxy(String host, @CodeDefault("8080") Integer port, @CodeDefault("false") Boolean tls) {
  String address() {
    return host + ":" + Defaults.fill(this).port();
  }

  String toYaml() {
    return DefaultOmittingSerializer.create().toYaml(this);
  }

  /** Changes the port in a user's document, and keeps the rest as it was written. */
  static String withPort(String document, int port) {
    var serializer = DefaultOmittingSerializer.create();
    Proxy written = serializer.read(document, Proxy.class);
    return serializer.toYaml(new Proxy(written.host(), port, written.tls()), document);
  }
}
