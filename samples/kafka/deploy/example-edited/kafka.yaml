apiVersion: kafka.hygiene.dev/v1alpha1
kind: Kafka
metadata:
  name: events
  namespace: default
  labels:
    team: streaming
spec:
  kafka:
    replicas: 3
    listeners:
      plain: {}
      tls: {}
    config:
      offsets.topic.replication.factor: 1
      log.message.format.version: "2.4"
      auto.create.topics.enable: "false"
      # Dynamic, so changing it rolls nothing.
      log.retention.ms: 604800000
    resources:
      requests: {cpu: 1000m, memory: 2Gi}
    storage:
      type: jbod
      volumes:
        - id: 0
          type: persistent-claim
          size: 100Gi
          deleteClaim: false
  zookeeper:
    replicas: 3
    storage:
      type: persistent-claim
      size: 10Gi
      deleteClaim: false
  entityOperator:
    topicOperator: {}
    userOperator: {}
