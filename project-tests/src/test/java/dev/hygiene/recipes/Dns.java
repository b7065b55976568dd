package dev.hygiene.recipes;

/** The client of a DNS provider. */
interface Dns {
  void upsert(String hostname, String address);

  void delete(String hostname);
}
