package dev.hygiene.core.internal.stored;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** The stored form of an owner's external records, which every later release must read. */
class InventoryTest {
  private static final Inventory.Scope DNS = new Inventory.Scope("9d1ad795", "dns");

  @Test
  void theAnnotationsKeyAndValueAreAsReleased() {
    String stored =
        "v1:9d1ad795/dns,9d1ad795/dns/a%2Cb=?,9d1ad795/dns/a.example.com=0123abcd@1767225600";

    Inventory inventory = Inventory.parse(OwnerRecord.parse(stored));

    assertThat(inventory.entries())
        .isEqualTo(
            Map.of(
                new Inventory.Id(DNS, "a,b"),
                Inventory.Entry.UNKNOWN,
                new Inventory.Id(DNS, "a.example.com"),
                new Inventory.Entry("0123abcd", 1767225600)));
    assertThat(OwnerRecord.format(inventory.items())).isEqualTo(stored);
    assertThat(Inventory.prefixOf("my-operator", "uid"))
        .isEqualTo("hygiene.dev/external-02781ae6-0f7cd935-");
  }

  @Test
  void digestsAreAsReleased() {
    assertThat(Inventory.digestOf("dns", "a", "192.0.2.1", new byte[0]))
        .isEqualTo("09020f604b850e3d5168f7e5f0537751");
    assertThat(Inventory.digestOf("dns", "a", "192.0.2.1", "uid".getBytes(UTF_8)))
        .isEqualTo("4375a1fea749482cd3b3fa6983c4b6f9");
  }

  @Test
  void aRecordWhoseEntryIsGarbledOrGivenTwiceIsUnknown() {
    assertThat(
            Inventory.parse(
                    Set.of(
                        "9d1ad795/dns/a=zz",
                        "9d1ad795/dns/b=01@1",
                        "9d1ad795/dns/b=02@2",
                        "nonsense"))
                .entries()
                .values())
        .containsExactly(Inventory.Entry.UNKNOWN, Inventory.Entry.UNKNOWN);
  }
}
