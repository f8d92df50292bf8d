<?xml version="1.0" encoding="UTF-8"?>
<sdf3 type="sdf"><applicationGraph><sdf>
<actor name="A"><port name="o" type="out" rate="2"/><port name="i" type="in" rate="2"/><port name="p" type="out" rate="1"/></actor>
<actor name="B"><port name="i" type="in" rate="3"/><port name="o" type="out" rate="3"/></actor>
<actor name="C &amp; D"><port name="i" type="in" rate="5"/></actor>
<channel srcActor="A" srcPort="o" dstActor="B" dstPort="i"/>
<channel srcActor="B" srcPort="o" dstActor="A" dstPort="i" initialTokens="4"/>
<channel srcActor="A" srcPort="p" dstActor="C &amp; D" dstPort="i"/>
</sdf><sdfProperties><actorProperties actor="A">
<processor default="true"><executionTime time="7"/></processor>
</actorProperties></sdfProperties></applicationGraph></sdf3>
