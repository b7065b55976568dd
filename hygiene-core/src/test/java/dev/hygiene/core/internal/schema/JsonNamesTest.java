package dev.hygiene.core.internal.schema;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JsonNamesTest {
  @ParameterizedTest
  @CsvSource({
    "getName, name, name, false",
    "isOn, on, on, false",
    "getA, a, a, false",
    "getC1X, c1X, c1X, false",
    "getURL, url, URL, true",
    "getIPv4, ipv4, IPv4, true",
    "getXCoord, xcoord, XCoord, true",
    "getxCoord, xCoord, , true",
    "get_id, _id, , true",
    "issued, sued, , true",
    "get, , , false",
    "name, , , false"
  })
  void namesAGetterAsEachJacksonDoes(String getter, String two, String three, boolean differ) {
    assertThat(JsonNames.of(getter)).isEqualTo(new JsonNames(two, three));
    assertThat(JsonNames.of(getter).differ()).isEqualTo(differ);
  }
}
