package dev.hygiene.samples.kafka;

import dev.hygiene.josdk.JosdkHygiene;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Constants;

/** Starts the operator. */
public final class KafkaOperator {
  private KafkaOperator() {}

  /** Runs on all namespaces of the cluster that it is in, or that KUBECONFIG names. */
  public static void main(String[] args) throws InterruptedException {
    start(new KubernetesClientBuilder().build(), Constants.WATCH_ALL_NAMESPACES);
    Thread.currentThread().join();
  }

  /** Starts an operator of one namespace, and returns what stops it. The client stays open. */
  public static AutoCloseable start(KubernetesClient client, String namespace) {
    Operator operator =
        new Operator(
            o ->
                JosdkHygiene.configure(
                    o.withKubernetesClient(client).withCloseClientOnStop(false)));
    operator.register(new KafkaReconciler(), controller -> controller.settingNamespace(namespace));
    operator.start();
    return operator::stop;
  }
}
