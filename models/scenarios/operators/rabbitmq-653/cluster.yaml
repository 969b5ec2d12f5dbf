apiVersion: rabbitmq.com/v1beta1
kind: RabbitmqCluster
metadata: { name: mq }
spec: { storage: 1 }
