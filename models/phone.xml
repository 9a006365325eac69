<?xml version="1.0" encoding="UTF-8"?>
<!-- One use of a desk telephone, from idle until the receiver is put down.
     Under the profile "helpdesk" nearly all calls come in. The probabilities are made up. -->
<Model name="phone" source="On Hook">
  <Label key="python">from switch import Phone</Label>

  <State name="On Hook">
    <Label key="python">phone = Phone()</Label>
    <Arc event="lift receiver" to="Off Hook" probability="0.6">
      <Profile name="helpdesk" probability="0.05"/>
      <Label key="python">phone.lift()</Label>
    </Arc>
    <Arc event="incoming call" to="Ringing">
      <Label key="python">phone.ring()</Label>
    </Arc>
  </State>

  <State name="Ringing">
    <Arc event="lift receiver" to="Connected" probability="0.75" expected="the caller is heard">
      <Profile name="helpdesk" probability="0.95"/>
      <Label key="python">phone.lift()</Label>
    </Arc>
    <Arc event="disconnect" to="On Hook" expected="the ringing stops">
      <Label key="python">phone.drop()</Label>
    </Arc>
  </State>

  <State name="Off Hook">
    <Arc event="dial good" to="Ring Tone" weight="14" cost="2">
      <Label key="python">phone.dial("free")</Label>
    </Arc>
    <Arc event="dial busy" to="Busy Tone" weight="3" cost="2">
      <Label key="python">phone.dial("busy")</Label>
    </Arc>
    <Arc event="dial bad" to="Error Tone" weight="1" cost="2">
      <Label key="python">phone.dial("nobody")</Label>
    </Arc>
    <Arc event="hang up" to="Exit" weight="2">
      <Label key="python">phone.hang_up()</Label>
    </Arc>
  </State>

  <State name="Ring Tone">
    <Arc event="connect" to="Connected" probability="0.7">
      <Label key="python">phone.connect()</Label>
    </Arc>
    <Arc event="hang up" to="Exit">
      <Label key="python">phone.hang_up()</Label>
    </Arc>
  </State>

  <State name="Busy Tone">
    <Arc event="hang up" to="Exit">
      <Label key="python">phone.hang_up()</Label>
    </Arc>
  </State>

  <State name="Error Tone">
    <Arc event="hang up" to="Exit">
      <Label key="python">phone.hang_up()</Label>
    </Arc>
  </State>

  <State name="Connected">
    <Arc event="hang up" to="Exit" probability="0.8">
      <Label key="python">phone.hang_up()</Label>
    </Arc>
    <Arc event="disconnect" to="Off Hook" expected="a dial tone">
      <Label key="python">phone.drop()</Label>
    </Arc>
  </State>
</Model>
