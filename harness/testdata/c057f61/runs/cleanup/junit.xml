<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="reconform" tests="15" failures="1" errors="0" time="24.426">
  <testsuite name="operator" tests="15" failures="1" errors="0" skipped="14" time="0.000" timestamp="2027-01-02T11:40:57">
    <properties>
      <property name="subject" value="op"></property>
      <property name="reconform" value="(devel)"></property>
      <property name="kubernetes" value="v1.37.2"></property>
    </properties>
    <testcase name="cleanup-cache-clusterrole-stays" classname="operator" time="0.000">
      <failure message="bug: Cache: deleting it leaves behind: ClusterRole">1. create Cache demo with spec: {}&#xA;ClusterRole cache-viewer:rc-j7otscyl:demo is still there&#xA;test: findings/cleanup-cache-clusterrole-stays&#xA;&#xA;the operator&#39;s last lines:&#xA;  time=2027-01-02T11:41:17.692Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.ClusterRole&#34;&#xA;  time=2027-01-02T11:41:17.692Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.Cache&#34;&#xA;  time=2027-01-02T11:41:17.692Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.ConfigMap&#34;&#xA;  time=2027-01-02T11:41:17.692Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.Deployment&#34;&#xA;  time=2027-01-02T11:41:17.692Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.Service&#34;&#xA;  time=2027-01-02T11:41:17.693Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.Secret&#34;&#xA;  time=2027-01-02T11:41:17.930Z level=INFO msg=&#34;Starting Controller&#34; controller=cache controllerGroup=example.com controllerKind=Cache&#xA;  time=2027-01-02T11:41:17.930Z level=INFO msg=&#34;Starting workers&#34; controller=cache controllerGroup=example.com controllerKind=Cache &#34;worker count&#34;=1&#xA;  time=2027-01-02T11:41:18.185Z level=INFO msg=&#34;Registering a mutating webhook&#34; logger=controller-runtime/builder GVK=&#34;example.com/v1, Kind=Cache&#34; path=/mutate-example-com-v1-cache&#xA;  time=2027-01-02T11:41:18.185Z level=INFO msg=&#34;Registering webhook&#34; path=/mutate-example-com-v1-cache logger=controller-runtime/webhook&#xA;  time=2027-01-02T11:41:18.185Z level=INFO msg=&#34;Registering a validating webhook&#34; logger=controller-runtime/builder GVK=&#34;example.com/v1, Kind=Cache&#34; path=/validate-example-com-v1-cache&#xA;  time=2027-01-02T11:41:18.185Z level=INFO msg=&#34;Registering webhook&#34; path=/validate-example-com-v1-cache logger=controller-runtime/webhook&#xA;  time=2027-01-02T11:41:18.185Z level=INFO msg=&#34;Registering webhook&#34; path=/convert logger=controller-runtime/webhook&#xA;  time=2027-01-02T11:41:18.186Z level=INFO msg=&#34;Conversion webhook enabled&#34; logger=controller-runtime/builder GVK=&#34;example.com/v1, Kind=Cache&#34;&#xA;  time=2027-01-02T11:41:18.186Z level=INFO msg=&#34;starting server&#34; name=&#34;health probe&#34; addr=[::]:8081&#xA;  time=2027-01-02T11:41:18.186Z level=INFO msg=&#34;Starting webhook server&#34; logger=controller-runtime/webhook&#xA;  time=2027-01-02T11:41:18.186Z level=INFO msg=&#34;Updated current TLS certificate&#34; cert=/tmp/k8s-webhook-server/serving-certs/tls.crt key=/tmp/k8s-webhook-server/serving-certs/tls.key logger=controller-runtime/certwatcher&#xA;  time=2027-01-02T11:41:18.186Z level=INFO msg=&#34;Serving webhook server&#34; logger=controller-runtime/webhook host=127.0.0.1 port=9443&#xA;  time=2027-01-02T11:41:18.186Z level=INFO msg=&#34;Starting certificate poll+watcher&#34; cert=/tmp/k8s-webhook-server/serving-certs/tls.crt key=/tmp/k8s-webhook-server/serving-certs/tls.key logger=controller-runtime/certwatcher interval=10s&#xA;  time=2027-01-02T11:41:18.186Z level=INFO msg=&#34;Attempting to acquire leader lease...&#34; logger=leaderelection lock=cache-system/cache-operator.example.com&#xA;  time=2027-01-02T11:41:18.233Z level=INFO msg=&#34;Successfully acquired lease&#34; logger=leaderelection lock=cache-system/cache-operator.example.com&#xA;  time=2027-01-02T11:41:18.233Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.ClusterRole&#34;&#xA;  time=2027-01-02T11:41:18.233Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.Cache&#34;&#xA;  time=2027-01-02T11:41:18.233Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.ConfigMap&#34;&#xA;  time=2027-01-02T11:41:18.233Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.Deployment&#34;&#xA;  time=2027-01-02T11:41:18.233Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.Service&#34;&#xA;  time=2027-01-02T11:41:18.234Z level=INFO msg=&#34;Starting EventSource&#34; controller=cache controllerGroup=example.com controllerKind=Cache source=&#34;kind source: *v1.Secret&#34;&#xA;  time=2027-01-02T11:41:18.475Z level=INFO msg=&#34;Starting Controller&#34; controller=cache controllerGroup=example.com controllerKind=Cache&#xA;  time=2027-01-02T11:41:18.476Z level=INFO msg=&#34;Starting workers&#34; controller=cache controllerGroup=example.com controllerKind=Cache &#34;worker count&#34;=1&#xA;  time=2027-01-02T11:41:18.843Z level=ERROR msg=&#34;Reconciler error&#34; controller=cache controllerGroup=example.com controllerKind=Cache Cache.name=demo Cache.namespace=rc-j7otscyl namespace=rc-j7otscyl name=demo reconcileID=c7f324bd-76a1-409e-bdfc-ae01a389c4f0 err=&#34;Operation cannot be fulfilled on deployments.apps \&#34;demo\&#34;: the object has been modified; please apply your changes to the latest version and try again&#34;&#xA;</failure>
    </testcase>
    <testcase name="panic" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="settles" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="update" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="restart" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="drift" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="neighbours" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="order" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="permissions" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="status" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="effect" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="conversion" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="faults" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="upgrade" classname="operator" time="0.000">
      <skipped message="it was not selected"></skipped>
    </testcase>
    <testcase name="histories not run" classname="operator" time="0.000">
      <skipped message="3 of 42 histories ran (--fail-fast stopped it at the first bug)"></skipped>
    </testcase>
  </testsuite>
</testsuites>
