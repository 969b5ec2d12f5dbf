// Every field that a modelled kind has in some release. Whether it takes effect in the chosen one is for its reader to
// say. A name is defined before it is used, and validation_rules.cpp ties the fields of some definitions together.
//
//   (a b,c:T +R)   A record: a is text, b and c are T, and it has the fields of R.
//   a!  a*         Required; or optional, but not "".
//   a^  a~         Exactly one of the fields so marked; or at most one.
//   [T by name]    A list, perhaps one whose elements differ in a field.
//   {K:T}          A map whose keys have the format K.
//   A|B  1..9      One of these words; a whole number, by default of 32 bits.
//
// The other types in lower case are built in, or are the formats of validation_formats.cpp.
#include "kube/objects/validation/validation_schema.hpp"

namespace kr::kube {

std::string_view schema_table() {
  return R"(
Opaque = {text:any}
Labels = {labelKey:labelValue}
Annotations = {annotationKey:text}
Meta = (name generateName namespace:dnsLabel labels:Labels annotations:Annotations finalizers:[finalizer]
  ownerReferences:[(apiVersion kind! name! uid blockOwnerDeletion,controller:bool)]
  uid resourceVersion selfLink clusterName creationTimestamp deletionTimestamp
  generation,deletionGracePeriodSeconds:int64 managedFields:any)
TemplateMeta = (+Meta namespace)
Object = (apiVersion kind metadata:Meta status:Opaque)

LabelRequirement = (key!:labelKey operator!:In|NotIn|Exists|DoesNotExist values:[labelValue])
Selector = (matchLabels:Labels matchExpressions:[LabelRequirement])
NodeRequirement = (key!:labelKey operator!:In|NotIn|Exists|DoesNotExist|Gt|Lt values:[labelValue])
NameRequirement = (key! operator!:In|NotIn values!:[subdomain])
NodeTerm = (matchExpressions:[NodeRequirement] matchFields:[NameRequirement])
PreferredRequirement = (+NodeRequirement values:[text])
PodTerm = (topologyKey!:labelKey labelSelector,namespaceSelector:Selector namespaces:[dnsLabel]
  matchLabelKeys,mismatchLabelKeys:[labelKey])
PodAffinity = (requiredDuringSchedulingIgnoredDuringExecution:[PodTerm]
  preferredDuringSchedulingIgnoredDuringExecution:[(weight!:1..100 podAffinityTerm!:PodTerm)])
Affinity = (podAffinity,podAntiAffinity:PodAffinity
  nodeAffinity:(requiredDuringSchedulingIgnoredDuringExecution:(nodeSelectorTerms!:[NodeTerm])
    preferredDuringSchedulingIgnoredDuringExecution:[(weight!:1..100
      preference:(+NodeTerm matchExpressions:[PreferredRequirement]))]))
Spread = (maxSkew!,minDomains:1.. topologyKey! whenUnsatisfiable!:DoNotSchedule|ScheduleAnyway labelSelector:Selector
  matchLabelKeys:[labelKey] nodeAffinityPolicy*,nodeTaintsPolicy*:Honor|Ignore)
Spreads = [Spread]
Effect = NoSchedule|NoExecute|PreferNoSchedule
Toleration = (key:labelKey operator:Equal|Exists|Gt|Lt value:labelValue effect:Effect tolerationSeconds:int64)
Taint = (key!:labelKey value:labelValue effect!:Effect timeAdded)

Amounts = {resourceName:quantity}
Resources = (requests,limits:Amounts claims:[(name! request)])
FieldReference = (apiVersion fieldPath!:podField)
ResourceReference = (containerName resource!:ownResource divisor:quantity)
KeyReference = (name!:subdomain key!:dataKey optional:bool)
Variable = (name!:variableName value
  valueFrom:(fieldRef^:FieldReference resourceFieldRef^:ResourceReference configMapKeyRef^,secretKeyRef^:KeyReference
    fileKeyRef^:(volumeName! path! key! optional:bool)))
Action = (exec^:(command!:[text]) tcpSocket^:(host port!:port)
  httpGet^:(host path port!:port scheme:HTTP|HTTPS protocol httpHeaders:[(name! value)]))
Hook = (+Action sleep^:(seconds:natural64))
Probe = (+Action grpc^:(port!:1..65535 service mode) terminationGracePeriodSeconds:1..
  initialDelaySeconds,periodSeconds,timeoutSeconds,successThreshold,failureThreshold:0..)
Profile = (type!:RuntimeDefault|Unconfined|Localhost localhostProfile)
Security = (runAsUser,runAsGroup:0.. runAsNonRoot:bool seccompProfile,appArmorProfile:Profile
  seLinuxOptions:(level role type user)
  windowsOptions:(gmsaCredentialSpec gmsaCredentialSpecName runAsUserName hostProcess:bool))
ContainerSecurity = (+Security privileged,allowPrivilegeEscalation,readOnlyRootFilesystem:bool
  capabilities:(add,drop:[text]) procMount:Default|Unmasked)
PullPolicy = Always|IfNotPresent|Never
RestartPolicy = Always|OnFailure|Never
Container = (name!:dnsLabel image!:image imagePullPolicy:PullPolicy command,args:[text] workingDir
  env:[Variable] envFrom:[(prefix:variableName configMapRef^,secretRef^:(name! optional:bool))]
  resources:Resources resizePolicy:[(resourceName!:cpu|memory restartPolicy!:NotRequired|RestartContainer)]
  ports:[(name:portName containerPort!:1..65535 hostPort:0..65535 hostIP protocol:TCP|UDP|SCTP) by name]
  livenessProbe,readinessProbe,startupProbe:Probe lifecycle:(postStart,preStop:Hook stopSignal)
  restartPolicy*:RestartPolicy restartPolicyRules:[(action! exitCodes:(operator!:In|NotIn values:[..]))]
  volumeMounts:[(name! mountPath! readOnly:bool subPath,subPathExpr:innerPath bindMountOptions:[text]
    mountPropagation*:None|HostToContainer|Bidirectional recursiveReadOnly*:Disabled|IfPossible|Enabled) by mountPath]
  volumeDevices:[(name! devicePath!) by devicePath] securityContext:ContainerSecurity stdin,stdinOnce,tty:bool
  terminationMessagePath terminationMessagePolicy:File|FallbackToLogsOnError)

Mode = 0..511
File = (path!:innerPath mode:Mode user:int64)
Files = (defaultMode:Mode defaultUser:int64)
KeyFiles = (items:[(+File key!)] optional:bool)
FieldFiles = (items:[(+File fieldRef^:FieldReference resourceFieldRef^:ResourceReference)])
ClaimSpec = (accessModes!:[ReadWriteOnce|ReadOnlyMany|ReadWriteMany|ReadWriteOncePod] selector:Selector
  resources!:(requests!,limits:{text:quantity} claims:any) volumeMode*:Filesystem|Block
  storageClassName:subdomain volumeAttributesClassName volumeName dataSource,dataSourceRef:Opaque)
Volume = (name!:dnsLabel emptyDir~:(medium sizeLimit:quantity mode:..)
  hostPath~:(path! type:Directory|DirectoryOrCreate|File|FileOrCreate|Socket|CharDevice|BlockDevice)
  configMap~:(+Files +KeyFiles name!) secret~:(+Files +KeyFiles secretName!) downwardAPI~:(+Files +FieldFiles)
  projected~:(+Files sources:[(configMap~,secret~:(+KeyFiles name!) downwardAPI~:FieldFiles
    serviceAccountToken~:(audience path!:innerPath expirationSeconds:600..4294967296 user:int64)
    clusterTrustBundle~,podCertificate~:Opaque)])
  persistentVolumeClaim~:(claimName! readOnly:bool)
  ephemeral~:(volumeClaimTemplate!:(metadata:TemplateMeta spec!:ClaimSpec))
  csi~:(driver! fsType readOnly:bool nodePublishSecretRef:(name) volumeAttributes:{text:text})
  nfs~:(server! path! readOnly:bool) image~:(reference pullPolicy:PullPolicy)
  awsElasticBlockStore~,azureDisk~,azureFile~,cephfs~,cinder~,fc~,flexVolume~,flocker~,gcePersistentDisk~,gitRepo~,
  glusterfs~,iscsi~,photonPersistentDisk~,portworxVolume~,quobyte~,rbd~,scaleIO~,storageos~,vsphereVolume~:Opaque)

PreemptionPolicy = PreemptLowerPriority|Never
PodSpec = (containers!,initContainers:[Container] ephemeralContainers:[Opaque] volumes:[Volume by name]
  restartPolicy:RestartPolicy activeDeadlineSeconds:1.. terminationGracePeriodSeconds:int64
  nodeName:subdomain nodeSelector:Labels affinity:Affinity tolerations:[Toleration] topologySpreadConstraints:Spreads
  priority:.. priorityClassName,runtimeClassName*:subdomain preemptionPolicy*:PreemptionPolicy schedulerName
  resources:Resources overhead:Amounts
  resourceClaims:[(name!:dnsLabel resourceClaimName resourceClaimTemplateName source:Opaque) by name]
  readinessGates:[(conditionType!:labelKey)] schedulingGates:[(name!:labelKey) by name]
  workloadRef,schedulingGroup:Opaque evictionResponders:[Opaque] os:(name!:linux|windows)
  serviceAccount,serviceAccountName:subdomain imagePullSecrets:[(name)]
  hostname,subdomain:dnsLabel hostnameOverride hostAliases:[(ip!:address hostnames:[subdomain])]
  dnsPolicy:ClusterFirst|ClusterFirstWithHostNet|Default|None
  dnsConfig:(nameservers:[address] searches:[text] options:[(name! value)])
  automountServiceAccountToken,enableServiceLinks,setHostnameAsFQDN,shareProcessNamespace,
  hostIPC,hostNetwork,hostPID,hostUsers:bool
  securityContext:(+Security fsGroup:0.. fsGroupChangePolicy*:Always|OnRootMismatch seLinuxChangePolicy
    supplementalGroups:[0..] supplementalGroupsPolicy:Merge|Strict sysctls:[(name!:sysctl value) by name]))
Template = (metadata:TemplateMeta spec!:PodSpec)
Pod = (+Object spec!:PodSpec)

AppSpec = (template!:Template selector:Selector minReadySeconds:0..)
Pace = (maxSurge,maxUnavailable:amount)
ReplicaSet = (+Object spec!:(+AppSpec replicas:0..))
ReplicationController = (+Object spec!:(+AppSpec replicas:0.. selector:Labels))
DeploymentSpec = (+AppSpec replicas,revisionHistoryLimit,progressDeadlineSeconds:0.. paused:bool
  strategy:(type:RollingUpdate|Recreate rollingUpdate:Pace))
Deployment = (+Object spec!:DeploymentSpec)
BetaDeployment = (+Object spec!:(+DeploymentSpec rollbackTo:Opaque))
DaemonSetSpec = (+AppSpec revisionHistoryLimit:0.. updateStrategy:(type:RollingUpdate|OnDelete rollingUpdate:Pace))
DaemonSet = (+Object spec!:DaemonSetSpec)
BetaDaemonSet = (+Object spec!:(+DaemonSetSpec templateGeneration:int64))
StatefulSet = (+Object spec!:(+AppSpec replicas:0.. revisionHistoryLimit:.. ordinals:(start:0..)
  serviceName:dnsLabel podManagementPolicy:OrderedReady|Parallel
  updateStrategy:(type:RollingUpdate|OnDelete rollingUpdate:(partition:0.. maxUnavailable:amount))
  volumeClaimTemplates:[(+Object metadata:TemplateMeta spec!:ClaimSpec)]
  persistentVolumeClaimRetentionPolicy:(whenDeleted,whenScaled:Retain|Delete)))

JobSpec = (template!:Template selector:Selector manualSelector,suspend:bool managedBy* scheduling:Opaque
  parallelism,completions,backoffLimit,backoffLimitPerIndex,maxFailedIndexes,ttlSecondsAfterFinished:0..
  activeDeadlineSeconds:natural64 completionMode*:NonIndexed|Indexed podReplacementPolicy*:TerminatingOrFailed|Failed
  podFailurePolicy:(rules:[(action!:FailJob|FailIndex|Ignore|Count
    onExitCodes:(containerName operator!:In|NotIn values:[..])
    onPodConditions:[(type!:labelKey status:True|False|Unknown)])])
  successPolicy:(rules!:[(succeededIndexes succeededCount:0..)]))
Job = (+Object spec!:JobSpec)
CronJob = (+Object spec!:(schedule! timeZone*:timeZone concurrencyPolicy:Allow|Forbid|Replace suspend:bool
  startingDeadlineSeconds:natural64 successfulJobsHistoryLimit,failedJobsHistoryLimit:0..
  jobTemplate!:(metadata:TemplateMeta spec!:JobSpec)))

PodDisruptionBudget = (+Object spec:(selector:Selector minAvailable,maxUnavailable:amount
  unhealthyPodEvictionPolicy*:IfHealthyBudget|AlwaysAllow))
PriorityClass = (apiVersion kind metadata:Meta value:.. globalDefault:bool description
  preemptionPolicy*:PreemptionPolicy)
Namespace = (+Object spec:(finalizers:[text]))
Node = (+Object spec:(taints:[Taint] unschedulable:bool podCIDR podCIDRs:[text] providerID externalID
    configSource,podPreemptionPolicy:Opaque)
  status:(allocatable,capacity:{text:quantity} phase
    conditions:[(type status reason message lastHeartbeatTime lastTransitionTime)]
    addresses,config,daemonEndpoints,declaredFeatures,features,images,nodeInfo,runtimeHandlers,volumesAttached,
    volumesInUse:any))

Reference = (apiVersion kind!,name!:pathSegment)
HpaTarget = Reference
HpaRange = (scaleTargetRef!:HpaTarget minReplicas:0.. maxReplicas!:1..)
MetricType = Resource|ContainerResource|Pods|Object|External
MetricTarget = (type!:Utilization|Value|AverageValue averageUtilization:1.. value,averageValue:quantity)
NamedMetric = (metric!:(name! selector:Selector) target!:MetricTarget)
Metric = (type!:MetricType resource^:(name! target!:MetricTarget)
  containerResource^:(name! container!:dnsLabel target!:MetricTarget)
  pods^,external^:NamedMetric object^:(+NamedMetric describedObject!:Reference))
Scaling = (selectPolicy*:Max|Min|Disabled stabilizationWindowSeconds:0..3600 tolerance:quantity
  policies:[(type!:Pods|Percent value!:1.. periodSeconds!:1..1800)])
HorizontalPodAutoscaler = (+Object spec!:(+HpaRange metrics:[Metric] behavior:(scaleUp,scaleDown:Scaling)))
HpaV1 = (+Object spec!:(+HpaRange targetCPUUtilizationPercentage:1..))
HpaV2beta1 = (+Object spec!:(+HpaRange metrics:[(type!:MetricType containerResource^,pods^,external^,object^:Opaque
  resource^:(name! targetAverageUtilization^:1.. targetAverageValue^:quantity))]))

NodePool = (+Object spec!:(weight:.. replicas:int64 limits:{text:quantity}
  disruption:(consolidateAfter consolidationPolicy expireAfter budgets:[(nodes schedule duration reasons:[text])])
  template!:(metadata:(labels:Labels annotations:Annotations)
    spec:(requirements:[(key!:labelKey operator! values:[text] minValues:1..50)] taints,startupTaints:[Taint]
      nodeClassRef,kubelet,resources:Opaque expireAfter terminationGracePeriod))))
)";
}

}  // namespace kr::kube
